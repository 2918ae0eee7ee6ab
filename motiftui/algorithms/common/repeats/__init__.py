"""Long repeats, such as transposons, whose pieces would outscore any binding site."""
