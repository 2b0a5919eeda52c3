"""Systolic arrays: closed forms, memory, energy and a simulator."""
