"""Findings: a short list of rules, chosen by forward regression and then tested.

**What is maximised.** With n transactions, each goal (an item to be explained) has a response
matrix Y of shape (n, w): one column for a number, or one for each category. Each goal's is scaled
(see `core.responses`), so that the errors of different goals can be added up. A finding's
antecedent is a regressor x of shape (n,), the least of its conditions' degrees. The covariates Q,
of shape (n, q), are what is known without rules: the mean, and in baskets the size. A list of
findings gives each goal a matrix X of regressors, and is worth the fall in squared error that they
bring:

    the sum over goals of   |M Y|^2  -  min over B of ( |M Y - M X B|^2 + RIDGE |B|^2 )

where M = I - Q Q' takes the covariates out. No item may help to explain itself, at any remove. The
list is built greedily: each step adds the antecedent with the largest *gain* in that sum, after a
discount of 15% for each further condition. This is forward stepwise selection (Hastie, Tibshirani
and Friedman, The Elements of Statistical Learning, section 3.3.2), with rules for regressors as in
RuleFit (Friedman and Popescu 2008). The yardstick `explained` is the same sum on held-out rows.

**Why the 5% holds.** An antecedent is accepted only if a permutation test rejects "this condition
tells nothing" for each of its conditions. The 5% is shared out in advance over every such
hypothesis that the search could reach, whether or not it does, so by Bonferroni's inequality the
chance of even one false rejection is at most 5%. A goal's later findings are
tested with the earlier ones taken as given, though the same rows chose them.
`error_budget` has the whole account, and what else it assumes.

The files, in the order in which `discover` uses them:

    conditions     what antecedents and consequents are made of
    design         X, Y and Q, and their products, which the kernels of `products` compute
    selection      the greedy loop over the goals, with `arrows` to keep it free of cycles
    regression     one goal's fit so far, and any antecedent's gain
    beam           the antecedents with the largest gains
    screening      which of those are worth a test
    soundness      the consequent, and whether the sentence is plain to see in its own `counts`
    examination    the tests of a candidate, by `permutation` and `saddlepoint`
    error_budget   how small each p-value must be
    groups         the order of reading

Afterwards, `scoring` counts any rules on other data, and `explained` is the yardstick.
"""
