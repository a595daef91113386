"""The compile decorators, and the small tools that kernels share."""
