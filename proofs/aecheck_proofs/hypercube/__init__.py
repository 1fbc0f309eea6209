"""Clustering on the hypercube, and its hardness (Baldi, section 5)."""
