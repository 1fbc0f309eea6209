"""ReLU autoencoders (Johnson and Corcoran). The code is relu(Dᵀx + b), and D decodes it."""
