"""What is asked: each kind of autoencoder and its exact distortion. Trusted, and private."""
