"""Sagot's spelling of motifs over a suffix tree, shared by speller and weeder."""
