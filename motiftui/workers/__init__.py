"""Job directories and the processes that execute them."""
