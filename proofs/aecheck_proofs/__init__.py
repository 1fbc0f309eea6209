"""The claims of Baldi (2012) and of Johnson and Corcoran, written as users write theirs."""

FAMILIES = "linear", "boolean", "hypercube", "reduction", "wide", "mixed", "complex", "gf2", "relu"
