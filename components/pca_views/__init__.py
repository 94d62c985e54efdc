"""The views of the Principal components page."""
