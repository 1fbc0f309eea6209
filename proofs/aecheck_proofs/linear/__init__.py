"""Linear autoencoders (Baldi, section 3). Samples are the columns of X, and S = XXᵀ."""
