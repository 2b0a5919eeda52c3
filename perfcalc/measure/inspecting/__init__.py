"""Catches a function's kernel launches, and compiles them for a GPU that need not be there."""
