"""Reading a printed range back, as a person with a spreadsheet would."""

import re

import numpy as np


def in_printed_range(values, text):
    """Which values meet the range in a text such as "milk is Low (1 to 4)"."""
    numbers = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,.]*(?:e[-+]\d+)?", text)]
    if not numbers:
        return np.full(len(values), "no value" not in text)
    least = -np.inf if "or less" in text else numbers[0]
    most = np.inf if "or more" in text else numbers[-1]
    return (least <= values) & (values <= most)
