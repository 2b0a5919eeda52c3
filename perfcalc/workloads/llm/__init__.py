"""A language model as weights and ops."""
