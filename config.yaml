# The demo. docs/config.md lists every key, and `fuzzyrules init FILE` writes one for your data.
output: results # paths are relative to this file
seed: 0
min_confidence: 0.5 # a fraction, a percentage, or words such as More High

methods: # the names are yours; the first two are the default
  ga_apriori: {terms: ga, miner: apriori}
  hedge_fpgrowth: {terms: hedge, miner: fpgrowth}
  ga_published: {terms: ga_published, miner: apriori} # the book's GA, unchanged

datasets: # data/README.md gives their origins and licences
  groceries: # simulated teaching data: a household's shopping in a fortnight, by category
    path: data/groceries.csv.gz
    layout: baskets
    min_support: 0.01
    min_confidence: 0.3
    max_length: 3
    rules: {rank_by: lift}

  penguins: # real measurements: one row for each bird
    path: data/penguins.csv
    layout: table
    min_support: 0.05
    min_confidence: 0.8
    public: true # so the report may show rare categories, extremes and rows
    rules: {rank_by: leverage} # lead with the rules that are furthest above chance

  hedge_paper: # the worked example of the hedge-algebra paper, which gives two rules
    path: data/hedge_example.csv
    layout: matrix
    importance: data/hedge_ratings.csv
    min_support: Less Low
    min_confidence: More High
    domain: [0, 13]
    public: true
    compare: {repeats: 0} # six rows are too few to hold any out
