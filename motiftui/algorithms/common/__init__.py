"""What several methods share. A method imports from here, never from another method."""
