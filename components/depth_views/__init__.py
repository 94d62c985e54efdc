"""The views of the page on depth."""
