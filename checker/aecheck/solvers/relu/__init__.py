"""The linear regions of a ReLU autoencoder in a box, and its error on each. Private."""
