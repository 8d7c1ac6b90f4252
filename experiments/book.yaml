# The book's experiment: 64 items, 10,000 random transactions, a minimum count of 400.
output: ../results/experiments/book
min_support: 0.04
min_confidence: 0.1 # items are drawn at random, so no rule is sure
compare: {repeats: 5}

methods:
  ga_published: {terms: ga_published} # P = 50, 500 generations, crossover 0.8, mutation 0.01
  ga: {terms: ga, n_terms: 4}
  uniform: {terms: uniform, n_terms: 4}

datasets:
  random:
    simulate: &book {kind: random, transactions: 10000, items: 64}
    sweep:
      min_support: [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08]
      seed: [0, 1, 2, 3, 4]

  timed:
    simulate: *book
    compare: {repeats: 0}
    sweep:
      min_support: [0.005, 0.01, 0.02, 0.04]
      sample: [10000, 1250, 2500, 5000]

timing: true
