"""Every intrinsic. Code that names an instruction set has a portable twin, and `dispatch` chooses between them."""
