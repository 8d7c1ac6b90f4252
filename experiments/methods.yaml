# Every way to make terms, on planted data and on the demo's data.
output: ../results/experiments/methods
compare: {repeats: 10, rules: 20}
max_length: 3
public: true

methods:
  ga: {terms: ga}
  ga_published: {terms: ga_published}
  hedge: {terms: hedge, miner: fpgrowth}
  hedge_tuned: {terms: hedge_tuned, miner: fpgrowth}
  lateral: {terms: lateral}
  cmeans: {terms: cmeans}
  uniform: {terms: uniform}
  quantile: {terms: quantile}
  crisp: {terms: crisp}

datasets:
  planted:
    simulate: {kind: planted, transactions: 10000, items: 64, rules: 12}
    min_support: 0.01
    min_confidence: 0.5
    compare: {rules: 12}
    sweep:
      simulate.seed: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]

  groceries:
    path: ../data/groceries.csv.gz
    min_support: 0.01
    min_confidence: 0.25
    rules: {rank_by: lift}

  penguins:
    path: ../data/penguins.csv
    layout: table
    min_support: 0.05
    min_confidence: 0.6
    rules: {rank_by: leverage}
