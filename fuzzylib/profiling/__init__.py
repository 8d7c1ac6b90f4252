"""Data profiling: how a file is built, as opposed to what its data has to say.

structure.py   Start here. `Structure` says which columns restate which.
spikes.py      Lone values far from the rest, such as -200 or 999.
roles.py       Columns whose names show them to be outcomes, or to be given from the start.
repeats.py     Rows that are copies of one record, as a join leaves them.
"""
