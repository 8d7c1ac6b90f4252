"""Judging methods: held-out trials, recovery of planted rules, and statistics."""
