"""A class that follows a presenter."""
