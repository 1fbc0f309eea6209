"""Tables and formulas in, exports out. Private."""
