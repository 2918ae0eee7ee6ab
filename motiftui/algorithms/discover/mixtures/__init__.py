"""Parting what is blended: mixtures of matrices over aligned windows, in any alphabet."""
