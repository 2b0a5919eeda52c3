"""Chips: YAML specs in, a frozen, validated Chip out."""
