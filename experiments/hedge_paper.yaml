# The worked example of Phuong, Khang and Trung (CEUR-WS 1494), with its tables and FP-tree.
output: ../results/experiments/hedge_paper
min_support: Less Low
min_confidence: More High
compare: {repeats: 0}
public: true

datasets:
  example:
    path: ../data/hedge_example.csv
    layout: matrix
    importance: ../data/hedge_ratings.csv

methods:
  hedge: {terms: hedge, domain: [0, 13], miner: fpgrowth}
