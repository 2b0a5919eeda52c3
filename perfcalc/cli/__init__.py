"""Flags, help and exit statuses."""
