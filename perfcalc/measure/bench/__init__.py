"""What `bench` runs: from its arguments to checked and timed contenders."""
