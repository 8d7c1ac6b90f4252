"""From a `FuzzyDatabase` to `Itemsets`.

An itemset's degree in a transaction is the t-norm of its terms' degrees: their minimum, or else
their product. To *meet* two degrees is to take their t-norm. The itemset's *count* is the sum of
its degrees over all n transactions:

    count(X) = sum over transactions of min(degree of t, for each term t in X)
    support(X) = weight(X) * count(X) / n

Counts are in units of `degrees.ONE`. Without ratings, every weight is 1.

itemsets.py  Start here. It makes a `Query` from the settings and calls a miner.
lattice.py   The `Query` that both miners take, and the levels of itemsets that they return.
apriori.py   Apriori.
fpgrowth.py  FP-growth, on the trees of fptree.py or, where they would be dense, on flat.py.
counting.py  Counts given itemsets with sparse.py or dense.py, whichever is cheaper.
sparse.py    The sparse layout, which has a list of terms for each transaction.
dense.py     The dense layout, which has a column for each term. blocks.py fills it.
recount.py   Goes back to the data for the counts of given rules.
chance.py    The count that a rule would have if its sides were independent.
"""
