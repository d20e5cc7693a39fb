"""Training the learned method's network. Only this package imports PyTorch."""
