"""Lessons: steps through the pages, each with a few words and perhaps a question."""
