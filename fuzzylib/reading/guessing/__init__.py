"""Guessing how a file is laid out, where its keys and format leave that open. See readings.py."""
