"""Figures of feature selection."""
