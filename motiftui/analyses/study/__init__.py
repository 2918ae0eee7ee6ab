"""The whole analysis of one set or several, from discovery to a report."""
