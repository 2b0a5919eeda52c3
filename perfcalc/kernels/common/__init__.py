"""What kernel files are built from."""
