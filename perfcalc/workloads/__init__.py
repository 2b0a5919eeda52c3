"""Ops with their FLOPs and bytes, and the readers that name them."""
