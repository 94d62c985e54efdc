"""Fewer dimensions."""

from .principal_components import PrincipalComponents, component_names, pca

__all__ = ["PrincipalComponents", "component_names", "pca"]
