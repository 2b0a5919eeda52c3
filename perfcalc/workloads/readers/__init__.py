"""Each source of work has one reader here."""
