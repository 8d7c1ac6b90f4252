"""A formula as people write it, such as "BMI = weight / height²"."""

from typing import NamedTuple

import numpy as np

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.phrases import name, names, number
from fuzzylib.profiling.relations import TYPOS

_MOST_WRITTEN, _MOST_DIGITS = 8, 9
_EXACT = 1e-3
"""A row meets an equation if it is off by no more than this share of the result's spread."""
_POWERS = {1.0: "{}", 2.0: "{}²", 3.0: "{}³", 0.5: "√{}"}
_TIMES, _MINUS = "\N{MULTIPLICATION SIGN}", "\N{MINUS SIGN}"


class Equation(NamedTuple):
    """The first item is a constant plus the others times their `weights`.

    `columns` has the items' sampled values, or their logarithms if it `is_product`.
    """

    items: list[int]
    weights: np.ndarray
    columns: np.ndarray
    is_product: bool


def sentence(data: Transactions, equation: Equation) -> str:
    (result, *inputs), weights, columns, is_product = equation
    rest = columns[0] - weights @ columns[1:]
    negligible = _EXACT * np.ptp(np.quantile(columns[0], [0.1, 0.9]))
    constant = _round_constant(rest, is_product, negligible)
    is_off = abs(rest - (np.log(constant) if is_product else constant)) > negligible
    is_exact = is_off.mean() <= TYPOS
    about, end = "" if is_exact else "about ", "."
    if is_exact and is_off.any():
        end = ", with a few exceptions."
    start, all_inputs = f"{name(data, result)} is {about}", names(data, inputs)
    is_plain_sum = not is_product and (weights == weights[0]).all()
    if is_plain_sum and weights[0] == -1:
        return f"{names(data, sorted(equation.items))} add up to {about}{number(constant)}{end}"
    if is_plain_sum and constant == 0 and np.isclose(weights.sum(), 1):
        return f"{start}the mean of {all_inputs}{end}"
    if is_plain_sum and constant == 0 and weights[0] == 1 and len(inputs) > _MOST_WRITTEN:
        return f"{start}the sum of {all_inputs}{end}"
    if len(inputs) > _MOST_WRITTEN:
        how = "a product of powers" if is_product else "a weighted sum"
        return f"{start}{how} of {all_inputs}{end}"
    terms = [(name(data, item), float(w)) for item, w in zip(inputs, weights, strict=True)]
    written = _product(terms, constant) if is_product else _sum(terms, constant)
    return f"{name(data, result)} = {written}{end}" if is_exact else f"{start}{written}{end}"


def _round_constant(rest: np.ndarray, is_product: bool, negligible: float) -> float:
    """The plainest number that is as near the middle of `rest` as most of its values are."""
    middle = float(np.median(rest))
    slack = max(float(np.quantile(abs(rest - middle), 0.75)), negligible / 10)
    if abs(middle) <= slack:
        return 1.0 if is_product else 0.0
    for digits in range(1, _MOST_DIGITS + 1):
        constant = float(f"{np.exp(middle) if is_product else middle:.{digits}g}")
        if abs((np.log(constant) if is_product else constant) - middle) <= slack:
            break
    return constant


def _sum(terms: list[tuple[str, float]], constant: float) -> str:
    parts = [
        (weight < 0, text if abs(weight) == 1 else f"{number(abs(weight))} {_TIMES} {text}")
        for text, weight in terms
    ]
    parts += [(constant < 0, number(abs(constant)))] if constant else []
    parts.sort(key=lambda part: part[0])
    text = " ".join(f"{_MINUS if is_negative else '+'} {part}" for is_negative, part in parts)
    return text.removeprefix("+ ")


def _product(terms: list[tuple[str, float]], constant: float) -> str:
    above = [_power(text, weight) for text, weight in terms if weight > 0]
    below = [_power(text, -weight) for text, weight in terms if weight < 0]
    if constant < 1 and round(1 / constant, 6).is_integer():
        below.insert(0, number(round(1 / constant)))
    elif constant != 1:
        above.insert(0, number(constant))
    text, divisor = f" {_TIMES} ".join(above) or "1", f" {_TIMES} ".join(below)
    return f"{text} / ({divisor})" if below[1:] else f"{text} / {divisor}" if below else text


def _power(text: str, exponent: float) -> str:
    return _POWERS.get(exponent, f"{{}}^{exponent:.3g}").format(text)
