"""The data types that every step shares, and the arithmetic on them.

The data:     transactions, with their ids and notation
The terms:    terms, membership (the one home of their shapes), ranges, algebra
Degrees:      degrees, database, categories, and printed for the rows that a range picks
Regressions:  responses, covariates, matrices, projection
Disclosure:   what of a table may be passed on
For kernels:  rows, lanes
"""
