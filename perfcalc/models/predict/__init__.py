"""What PyTorch's library kernels take. Each model works on arrays, with an entry for each op."""
