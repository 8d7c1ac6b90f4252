"""Reading a printed range or finding back, as a person with a spreadsheet would."""

import re

import numpy as np
import pytest

SENTENCE = re.compile(
    r"Of the (?P<matches>[\d,]+) \w+ (?:with|where) (?P<before>.*), "
    r"(?:none|(?P<only>only )?(?P<hits>[\d,]+) \((?P<share>[\d.]+)%\)) "
    r"(?:also )?have (?P<after>.*), "
    r"against (?P<elsewhere>[\d.]+)% of the other (?P<others>rows|baskets|baskets of their size)"
    r"(?: \(leaving out (?P<left_out>[\d,]+) rows? (?P<why>.*)\))?\."
)


def in_printed_range(values, text):
    """Which values meet the range in a text such as "milk is Low (1 to 4)"."""
    numbers = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,.]*(?:e[-+]\d+)?", text)]
    if not numbers:
        return np.full(len(values), "no value" not in text)
    is_over, is_below = (bool(re.search(rf"\b{word} -?\d", text)) for word in ("over", "below"))
    meets = np.ones(len(values), bool)
    if not ("or less" in text or (is_below and len(numbers) == 1)):
        meets &= values > numbers[0] if is_over else values >= numbers[0]
    if not ("or more" in text or (is_over and len(numbers) == 1)):
        meets &= values < numbers[-1] if is_below else values <= numbers[-1]
    return meets


def column_of(frame, clause):
    return max((name for name in frame if name in clause), key=len)


def rows_meeting(frame, clause):
    """As a person would filter a sheet that has a column for each item."""
    item = column_of(frame, clause)
    values, text = frame[item], clause.replace(item, "").strip().removeprefix("is ")
    if text == "blank":
        return values.isna()
    if values.dtype.kind not in "fi":
        return values == text.strip("“”")
    return values.notna() & in_printed_range(values, text)


def rows_left_out(frame, clauses, why):
    """`why` is such as "with -200 or a blank", or "where Age is blank"."""
    left_out = np.zeros(len(frame), bool)
    for column in (column_of(frame, c) for c in clauses if not c.endswith(" is blank")):
        of_column = re.search(rf"(?:^with|{re.escape(column)}(?: or .*?)? is) (.*)", why or "")
        for mark in of_column[1].split(" or ") if of_column else ():
            if " is " in mark:  # Another column's marks begin.
                break
            left_out |= rows_meeting(frame, f"{column} is {mark.removeprefix('a ')}")
    return left_out


def check_sentences(findings, whole):
    """Every figure in the sentences is what filters on the frame give."""
    for finding in findings.itertuples():
        said = SENTENCE.fullmatch(finding.sentence).groupdict()
        figure = {
            name: float((said[name] or "0").replace(",", ""))
            for name in ("matches", "hits", "share", "elsewhere", "left_out")
        }
        clauses = said["before"].split(" and ", len(finding.antecedent_items) - 1)
        frame = whole[~rows_left_out(whole, [*clauses, said["after"]], said["why"])]
        matching = np.all([rows_meeting(frame, clause) for clause in clauses], axis=0)
        holds = rows_meeting(frame, said["after"])
        counts = [matching.sum(), (matching & holds).sum(), len(whole) - len(frame)]
        assert [figure["matches"], figure["hits"], figure["left_out"]] == counts, finding.sentence

        sizes = np.rint(8 * np.log2(frame.notna().sum(axis=1) + 0.5))
        sizes *= said["others"].endswith("size")
        by_size = holds[~matching].groupby(sizes).mean().combine_first(holds.groupby(sizes).mean())
        shares = [holds[matching].mean(), by_size[sizes[matching]].mean()]
        assert [figure["share"], figure["elsewhere"]] == pytest.approx(
            100 * np.array(shares), abs=0.5
        )
        avoids = said["only"] or not said["hits"]
        assert [finding.confidence, finding.elsewhere] == pytest.approx(
            1 - np.array(shares) if avoids else shares
        )
        assert finding.confidence > finding.elsewhere
        assert finding.p_value <= 0.05
