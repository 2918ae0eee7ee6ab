"""What is known about a set besides its codes: records, history, shape and tree."""
