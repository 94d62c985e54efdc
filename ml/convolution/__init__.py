"""Kernels that slide, and a network that learns them."""
