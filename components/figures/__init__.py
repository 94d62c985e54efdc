"""Pure functions from an `ml` result to a Plotly figure, as a plain dict: validating one costs more than a fit."""
