"""Findings: a short list of rules, chosen by forward regression and then tested.

**What is maximised.** With n transactions, each goal (an item to be explained) has a response
matrix Y of shape (n, w): one column for a number, or one for each category. Each goal's is scaled
(see `core.responses`), so that the errors of different goals can be added up. A finding's
antecedent is a regressor x of shape (n,), which is 1 where its conditions hold as they are printed.
The covariates Q, of shape (n, q), are what is known without rules: the mean, and in baskets the
size. A list of findings gives each goal a matrix X of regressors, and is worth the fall in squared
error that they bring:

    the sum over goals of   |M Y|^2  -  min over B of ( |M Y - M X B|^2 + RIDGE |B|^2 )

where M = I - Q Q' takes the covariates out. No item may help to explain itself, at any remove. The
list is built greedily: each step adds the antecedent with the largest *gain* in that sum, after a
discount of 15% for each further condition. This is forward stepwise selection (Hastie, Tibshirani
and Friedman, The Elements of Statistical Learning, section 3.3.2), with rules for regressors as in
RuleFit (Friedman and Popescu 2008). The yardstick `explained` is the same sum on held-out rows.

A gain is not enough. A candidate is passed over if its sentence would be false, misleading or dull.

**Why the 5% holds.** An antecedent is accepted only if a permutation test rejects "this condition
tells nothing" for each of its conditions. The 5% is shared out in advance over every such
hypothesis that the search could reach, whether or not it does, so by Bonferroni's inequality the
chance of even one false rejection is at most 5%. `error_budget` has the whole account, and what it
assumes.

The files, in the order in which `discover` uses them:

    conditions     what antecedents and consequents are made of
    design         X, Y and Q, and their products, which the kernels of `products` compute
    goals          what to explain, and by what, given the file's structure
    selection      the greedy loop over the goals, with `arrows` to keep it free of cycles
    regression     one goal's fit so far, and any antecedent's gain
    beam           the antecedents with the largest gains
    screening      which of those are worth a test
    examination    the hurdles that a candidate must clear, which are:
      claims         what it says of its goal
      soundness      a consequent with which that is plain to see in its own `counts`
      interest       that it is not slight
      restatement    that it has not been said
      significance   that it is not chance, by `permutation`, `saddlepoint` and `error_budget`
      confounding    that it does not vanish within the groups of another column
    groups         the order of reading
    emptiness      why a list is empty

Afterwards, `scoring` counts any rules on other data, and `explained` is the yardstick.
"""
