"""The one report that every command builds, and its formats."""
