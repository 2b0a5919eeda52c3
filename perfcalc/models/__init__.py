"""Pure models: numbers in, a frozen result out. None prints, reads a file or names a chip."""
