"""The views of the K-means page."""
