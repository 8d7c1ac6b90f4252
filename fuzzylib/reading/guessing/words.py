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

# Whose a transaction is.
_ID = rf"(unique|global)?({CODE}|uuid)"
_SERVED = "customer|cust|client|patient|user|subject|subj|participant|respondent|kunden?|cliente"
_PEOPLE = (
    f"({_SERVED}|member|household|hh|buyer|shopper|visitor|guest|donor|person|individual"
    "|student|pupil|child|employee|worker|player|athlete|driver|rater|animal|pig|chick|cow|rat|mouse)"
)
_GROUPS = (
    "(store|shop|branch|outlet|filiale|site|station|hospital|clinic|cent(er|re)|school|family|firm"
    "|company|vendor|supplier|seller|merchant|farm|herd|sensor|device|machine|vehicle)"
)
_UNITS = "(country|state|county|province|region|district|city|team|ticker|symbol|entity|unit|plant)"
_SALES = "(order|invoice|receipt|basket|transaction|ticket)"
SUBJECT = (
    rf"{_PEOPLE}(name|e?mail)?|.*({_PEOPLE}|account|card){_ID}|(id|cod|code){_PEOPLE}"
    r"|loyaltycard|(p|u|pat)id|account|e?mail(address)?"
)
GROUP = rf"{_GROUPS}(name)?|.*{_GROUPS}{_ID}|(id|cod|code){_GROUPS}"
BARE_ID = rf"id{CODE}?|nr"
ORDER_OF_LINES = rf"{_SALES}|.*({_SALES}|txn|bill|bestell(ung)?|rechnungs?){CODE}"
FOREIGN_KEY = r".+(id|key)"
"""The id of something else, such as a product, whose columns a join may have copied."""
UNIT_OF_PANEL = rf"{_UNITS}({CODE}|name)?"
"""These are ordinary categories, unless each is followed through time."""
NOT_STAFF = rf".*({_SERVED}|member|household).*"
CODED = rf".+{_ID}|(id|cod).+"
NEVER_A_COUNT = rf"({_SERVED}){CODE}?|.*(id|key|code)|(id|cod).+"
"""Unlike `household`, which may be its size, or `child no`, which may be the order of birth."""

# When it was made.
_EVENT = "(order|invoice|sales?|transaction|trans|txn|purchase|visit|event|observation|obs|bestell)"
DATE_NUMBER = rf"{_EVENT}?(date|datetime|timestamp|datum|fecha|ts|dt)(key|id)?|unixtime.*|epoch"
OWN_DATE = rf"{DATE_NUMBER}|{_EVENT}?(time|day|dt|data|zeit|uhrzeit|hora)|dateof{_EVENT}"
OTHER_DATE = r".*(ship|deliver|dispatch|return|discharge|cancel|paid|signup|regist|join).*|end.*"
"""Such a date is the time only in a file that has no better one."""
NOT_THE_TIME = (
    r".*(birth|born|geburt|nacimiento|naissance|death|expir|updated|modified).*"
    r"|(last|next|due|valid|dob).*|.*(dob|bday|duedate)|bdate"
)
YEAR, MONTH, DAY = "year|yr", "month|mnth", "day"
CALENDAR = (YEAR, "quarter|qtr", MONTH, "week", DAY, "hour|hr")
_COUNTED = "(no|nr|num|number|index|id)?"
PLAIN_ORDER = rf"(day|week|year(month|week|quarter)?|yyyymm|timestamp|date){_COUNTED}"
SERIES_ORDER = rf"{PLAIN_ORDER}|(t|time|timestep|period|wave|month|quarter|days|weeks|yr){_COUNTED}"
ANY_TIME = "|".join([OWN_DATE, SERIES_ORDER, *CALENDAR])
ANY_DATE = r".*(date|time|timestamp)|(created|ordered|sold|purchased)(at|on)?"

# The header above baskets that run across the cells.
PLACE_IN_BASKET = r"(item|product|article|basket|goods).*|(v|col|column|unnamed)?\d+"
BASKET_HEADER = r"(item|product|article|basket|goods|transaction|order|purchase).{0,12}|t?id|no|"


def may_be_subject(name: str) -> bool:
    return any(says(name, pattern) for pattern in (SUBJECT, GROUP, UNIT_OF_PANEL))


def says(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, bare(name)))
