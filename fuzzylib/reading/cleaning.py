"""The wording of everything that reading drops, merges or assumes."""

from fuzzylib.common.names import printable
from fuzzylib.core.dependence import Dependence

DECODED_AS = "characters_decoded_as_"
"""The start of a reason that ends in the name of an encoding."""

_WORDING = {
    "title_rows": "rows above the header were skipped",
    "empty_rows": "empty rows were skipped",
    "repeated_headers": "rows repeated the header and were skipped",
    "total_rows": "closing row of totals was skipped",
    "columns_ignored": "columns were left out",
    "date_columns_ignored": "columns of dates, times or durations were left out",
    "contact_columns_ignored": "columns of contact details were left out",
    "identifier_columns_ignored": "columns of ids, names or free text were left out",
    "rows_filtered_out": "rows did not meet `where`",
    "rows_not_in_lookup": "rows have no partner in a `lookup` table",
    "missing_values": "values were missing",
    "lines_without_transaction": "lines named no transaction and were dropped",
    "lines_without_item": "lines named no item and were dropped",
    "empty_baskets": "baskets list no item, and still count towards support",
    "context_in_conflict": "values of `context` differ within their basket and were left out",
    "lines_counted_as_one": "lines each count as 1, as there is no quantity column",
    "lines_excluded": "lines were of excluded items",
    "excluded_names_not_found": "names in `exclude` match no item",
    "item_spellings_merged": "spellings of items differed only in case or spaces and were merged",
    "transaction_spellings_merged": "spellings of transactions were merged likewise",
    "category_spellings_merged": "spellings of categories were merged likewise",
    "repeated_lines_summed": "lines repeated an item of their transaction and were added to it",
    "totals_not_positive": "totals were zero or less and were dropped",
    "lines_rolled_up": "totals were added to others of their category",
    "items_without_category": "items have no category and stand alone",
    "transactions_left_empty": "transactions had nothing left and were dropped",
    "items_left_empty": "items had nothing left and were dropped",
    "items_without_rating": "items have no rating and count as Ordinary",
    "ratings_without_item": "rated items are not in the data",
    "ratings_unused": "table of ratings was not used, as no method is `weighted`",
}


def identifiers_sentence(names: list[str]) -> str:
    return (
        f"Left out as ids, contact details or free text: {', '.join(names)}. "
        "To mine one, list it in `columns` or `nominal`."
    )


def dependence_sentences(dependence: Dependence) -> dict[str, str]:
    """What is taken as the `subject` and as the `time`, by key. No subject is named."""
    said = {}
    if dependence.subjects:
        said["subject"] = f"Transactions with the same {dependence.subjects.column} may be alike"
    if dependence.time:
        said["time"] = f"Transactions that are close in {dependence.time.column} may be alike"
    return {
        key: printable(f"{clause}, so tests allow for that (`{key}: none` turns it off).")
        for key, clause in said.items()
    }


def cleaning_sentence(reason: str, count: int) -> str:
    if reason.startswith(DECODED_AS):
        return (
            f"The file is not UTF-8, so {count:,} characters were read as "
            f"{reason.removeprefix(DECODED_AS)}. If names look wrong, set `encoding`."
        )
    return f"{count:,} {_WORDING[reason]}."
