"""The thresholds at which a clue counts. Every clue is stated on this one scale."""

# Shares of the rows or cells.
HARDLY_ANY = 0.02
FEW = 0.1
SOME = 0.3
HALF = 0.5
OVER_HALF = 0.6
MOST = 0.8
NEARLY_ALL = 0.9
REPEATS_IN_A_ROW = 0.15
"""Rows of one width that repeat more of their own cells are a table's."""

# Counts.
HANDFUL = 5
"""So few values may form a pattern by chance."""
SHORTEST_SERIES = 4
"""Fewer numbers may count up by chance."""
FEW_ROWS = 30
"""In fewer rows than this, it means little that nothing recurs."""
NARROW = 3
"""So few columns have room for little more than a key, an item and an amount."""
LARGEST_BASKET = 100
"""Groups with more rows than this on average are not baskets."""
MOST_CATEGORIES = 50
"""Text with more values is too varied for rules."""
MOST_CODES = 15
"""Numbers with more values are measurements."""
FEW_CODES, ROWS_FOR_CODES = 4, 50
"""Whole numbers with so few values, in at least so many rows, are labels."""
MOST_WORDS = 6
"""Longer text between commas is prose, and not the name of an item."""

# How much of a file is examined.
CELLS_FOR_INIT = 5_000_000
CELLS_FOR_READ = 300_000
LISTS_EXAMINED = 1000
COLUMNS_TRIED = 100
KEYS_TRIED = 4
