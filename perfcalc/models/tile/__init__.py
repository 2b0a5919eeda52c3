"""A GEMM cut into tiles: what fits an SM, what it takes, and which tile is best."""
