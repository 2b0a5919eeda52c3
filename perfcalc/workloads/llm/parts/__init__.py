"""What layers are made of. A part gives its weights, its cache or state, and its ops."""
