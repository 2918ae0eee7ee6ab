"""Groups of related sequences: copies, overlapping peaks, repeats and homologues. A group counts once in any test."""
