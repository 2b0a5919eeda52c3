"""Builds each kind of part from a config's keys."""
