"""The claims of Baldi (2012) and of Johnson and Corcoran, one module per family."""
