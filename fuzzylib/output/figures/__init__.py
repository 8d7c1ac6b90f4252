"""Figures for papers. Each is a function that returns a `Plot`."""
