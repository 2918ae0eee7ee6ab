"""Finding the sites of weight matrices."""
