"""Finding the sites of words and patterns."""
