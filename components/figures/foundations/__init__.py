"""The figures of the Foundations pages: regression, bias and variance, cross-validation and metrics."""
