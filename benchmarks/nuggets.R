# Times nuggets on the degrees in the current folder, and writes its rules there.
library(nuggets)
settings <- as.numeric(commandArgs(trailingOnly = TRUE))
columns <- read.csv("columns.csv")
degrees <- readBin("degrees.bin", "double", file.size("degrees.bin") / 8)
degrees <- as.data.frame(matrix(degrees, ncol = nrow(columns), dimnames = list(NULL, columns$name)))
seconds <- system.time(
  rules <- dig_associations(
    degrees,
    disjoint = columns$item, min_length = 1, max_length = settings[3] - 1,
    min_support = settings[1], min_confidence = settings[2], t_norm = "goedel", threads = 2
  )
)[["elapsed"]]
write.csv(rules[c("antecedent", "consequent", "support", "confidence")], "rules.csv")
writeLines(format(seconds), "seconds.txt")
