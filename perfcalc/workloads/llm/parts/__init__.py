"""Layers are made of parts. A part gives its weights, its cache or state, and its ops."""
