"""The warm engine: a process that has loaded numba and the kernels, and forks itself to run commands and workers.

It does no work itself, so it holds no one's data, and nothing is lost when it dies.
"""
