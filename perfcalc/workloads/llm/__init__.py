"""Describes a language model as weights and ops."""
