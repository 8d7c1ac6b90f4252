"""What jobs ask of a cluster."""

import pytest
from helpers import Project, checked

from fuzzylib.workflow.resources import Needs

BASKETS = "transaction,item,quantity\n" + "1234,a rather long name,2\n" * 100_000
DIGITS = ",".join("abcdefghij") + "\n" + "1,2,3,4,5,6,7,8,9,0\n" * 10_000


@pytest.mark.parametrize(("text", "keys"), [(BASKETS, {}), (DIGITS, {"layout": "table"})], ids="bt")
def test_memory_goes_by_the_values_in_a_file_and_not_by_its_bytes(tmp_path, text, keys):
    Project(tmp_path, text, datasets={"shop": {"path": "shop.csv", **keys}})
    request = Needs(checked(tmp_path / "config.yaml")).memory(10_000, base=500)
    assert request({"dataset": "shop"}, attempt=1) == pytest.approx(1500, rel=0.01)
    assert request({"dataset": "shop"}, attempt=2) == pytest.approx(3000, rel=0.01)
    assert request({}, attempt=1) == 500
