"""Pictures of neural networks."""
