"""What the names of columns suggest. The patterns are in lower case and without punctuation."""

import re

from fuzzylib.common.names import bare
from fuzzylib.reading.identifiers import CODE

PERSON = rf".*(customer|cust|client|member|household|user|buyer|kunden?|cliente|card)({CODE}|name)?"
PLACE = rf"(sales)?(store|shop|branch|outlet|till|register|terminal|filiale|kasse)({CODE}|name)?"
TIME = rf"(order|sales?|transaction)?(time|date|day|datum|fecha){CODE}?"
_GOODS = "(item|product|prod|article|artikel|produkt|produit|producto|produk|barang|goods)s?"
_NAME = "(name|description|desc|title|label|bezeichnung)"
ITEM_CODE = rf".*({_GOODS}|stock){CODE}|{CODE}{_GOODS}|.*sku|upc|ean|asin|barcode"
ITEM_NAME = rf".*{_GOODS}({_NAME}|purchased|bought|list)?"
DESCRIPTION = rf"{_NAME}|.*description"
ITEM = rf"{ITEM_CODE}|{ITEM_NAME}|{DESCRIPTION}|.*(category|group|department|aisle)"
ITEM_LISTS = rf"(item|product|article|basket|goods).*|{ITEM_CODE}|{ITEM_NAME}"
LABEL = rf"{_GOODS}|(.*{_GOODS})?{_NAME}"
QUANTITY = (
    r".*(quantity|qty|menge|anzahl|quantité|quantite|cantidad|quantidade|jumlah)"
    r"(sold|ordered|bought|purchased|pcs|kg|units?)?"
)
UNITS = r"(quantity|qty).*|units|units?(sold|sales)|(sales|total)units|count|pieces|pcs"
RATING = r".*rating|stars|score"
PRICE = r".*(unitprice|priceeach|itemprice|productprice|priceperunit)|price|preis|prix|precio"
MONEY = r".*(price|cost).*"

# The header above baskets that run across the cells.
PLACE_IN_BASKET = r"(item|product|article|basket|goods).*|(v|col|column|unnamed)?\d+"
BASKET_HEADER = r"(item|product|article|basket|goods|transaction|order|purchase).{0,12}|t?id|no|"


def says(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, bare(name)))
