"""A project's runs, motifs and analyses."""
