"""Rules: their one type, making them from itemsets, saving them, and using them again.

The type:     ruleset
Making:       generate, selection, measures, significance, sizing
Saving:       definitions writes and reads a rule's conditions, and saved opens a table of rules
Using:        reuse scores rules and finds their evidence, and predict applies them
"""
