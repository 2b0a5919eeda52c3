"""One function per command: plain values in, a report out."""
