"""The views of the page on sequences."""
