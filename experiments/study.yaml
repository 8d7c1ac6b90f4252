# Every method on fifteen public tables. `make study` writes the tables and then runs this.
output: ../results/experiments/study
min_support: 0.1
min_confidence: 0.8
max_length: 3
compare: {repeats: 1, folds: 5, rules: 20, miners: false}
figures: {width: column}
public: true

# Findings need no threshold, so this project's GAs learn at the default support, as in `discover`.
methods:
  ga: {terms: ga, learn_support: 0.01}
  ga_resolution: {terms: ga, fitness: resolution, learn_support: 0.01}
  hedge_tuned: {terms: hedge_tuned, learn_support: 0.01}
  ga_published: {terms: ga_published}
  lateral: {terms: lateral}
  hedge: {terms: hedge, miner: fpgrowth}
  cmeans: {terms: cmeans}
  quantile: {terms: quantile}
  uniform: {terms: uniform}
  crisp: {terms: crisp}

datasets:
  athletes: {path: ../results/public_tables/athletes.csv, layout: table}
  body: {path: ../results/public_tables/body.csv, layout: table}
  boston: {path: ../results/public_tables/boston.csv, layout: table}
  cancer: {path: ../results/public_tables/cancer.csv, layout: table}
  college: {path: ../results/public_tables/college.csv, layout: table}
  concrete: {path: ../results/public_tables/concrete.csv, layout: table}
  cpus: {path: ../results/public_tables/cpus.csv, layout: table}
  crabs: {path: ../results/public_tables/crabs.csv, layout: table}
  credit: {path: ../results/public_tables/credit.csv, layout: table}
  glass: {path: ../results/public_tables/glass.csv, layout: table}
  hitters: {path: ../results/public_tables/hitters.csv, layout: table}
  midwest: {path: ../results/public_tables/midwest.csv, layout: table}
  olive: {path: ../results/public_tables/olive.csv, layout: table}
  quakes: {path: ../results/public_tables/quakes.csv, layout: table}
  sacramento: {path: ../results/public_tables/sacramento.csv, layout: table}
