"""The views of the Ensembles page."""
