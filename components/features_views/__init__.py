"""The views of the page on feature selection."""
