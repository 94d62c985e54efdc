"""One file a page, in a folder for each menu."""
