"""Models of a whole step: what its ops cost, when the GPU waits, and what would help."""
