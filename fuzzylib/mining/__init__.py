"""From a `FuzzyDatabase` to `Itemsets`."""
