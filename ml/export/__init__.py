"""What a user takes away: scripts, notebooks, tables, a methods paragraph and the saved analysis."""

from .script import Script

__all__ = ["Script"]
