"""How long work takes on the device present."""
