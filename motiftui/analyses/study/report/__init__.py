"""A study as a web page, with its files."""
