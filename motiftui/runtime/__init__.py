"""Threads, cores, caches and progress."""
