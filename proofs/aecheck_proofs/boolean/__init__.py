"""Boolean autoencoders (Baldi, section 4). Samples are the rows of X."""
