"""From `Transactions` to `Terms`.

methods.py      Start here. It runs a method, and measures the terms that the method made.
shapes.py       Turns a method's corners into `Terms`.
spike_terms.py  Adds a term for each value that lies far from the rest, such as -200.
baselines.py    The methods without a search: uniform, quantile, fixed, crisp and saved terms.
cmeans.py       Fuzzy c-means.
hedge.py        The intervals of a hedge algebra.
own_method.py   A user's own method.
genetic.py      The four methods that use the genetic algorithm (GA). It rests on these:
  cuts.py         The round numbers at which `ga` may cut, and the slopes around its cuts.
  chromosomes.py  How genes stand for terms.
  evolution.py    Selection, crossover and mutation, and a last climb.
  objectives.py   The choice of fitness.
  fitness.py      The fitness of one chromosome.
  reach.py        The part of the fitness that looks at other items.
  partners.py     Which other items those are.
  own_fitness.py  A user's own fitness.

"The book" is the genetic-fuzzy mining chapter of *Data Mining: Foundations and Practice*, and the
GA's step numbers are its own. "The hedge paper" is Phuong, Khang and Trung, CEUR-WS 1494.
docs/methods.md describes the methods, and lists where they depart from those sources.
"""
