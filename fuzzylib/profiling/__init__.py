"""Data profiling: how a file is built, as opposed to what its data has to say.

structure.py       Start here. `Structure` says which columns restate which.
spikes.py          Lone values far from the rest, such as -200 or 999.
roles.py           Columns whose names show them to be outcomes, or to be given from the start.
repeats.py         Rows that are copies of one record, as a join leaves them.

The kinds of structure, in the order in which they are looked for:

bundles.py         Goods that are in the same baskets.
same_rows.py       Categories, blanks or spikes that cover the same rows.
determination.py   One column determines another.
dummies.py         Columns of 0 and 1 that exclude each other.
formulas.py        Sums and products, which relations.py searches for and equations.py writes.
as_one.py          Numbers that move as one, unless lurking.py finds time or a category behind it.
price_lists.py     A number that is a sum over categories.

They share cells.py (the columns), correlation.py (Spearman's r), chance.py (the test), notes.py
(what has been found) and phrases.py (the wording).
"""
