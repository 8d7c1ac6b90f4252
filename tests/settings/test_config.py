import pytest
from helpers import baskets, checked, shop_csv

import fuzzylib as fz
from fuzzylib.settings.config import Config, read_yaml

SHOP = "datasets: {shop: {path: shop.csv}}\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "shop.csv").write_text(shop_csv(rows=1000))

    def write(text):
        (tmp_path / "config.yaml").write_text(text)
        return tmp_path / "config.yaml"

    return write


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[
            (f"{SHOP}min_support: {v}", "min_support: .*above 0 and at most 1")
            for v in (0, -1, 1.5)
        ],
        *[
            (f"{SHOP}min_support: {v}", "min_support: .*above 0 and at most 1")
            for v in (".nan", "NaN")
        ],
        (SHOP + "min_support: 400", r"at most 1.*A count of 400 in 99\d transactions is 0\.40"),
        (SHOP + "min_confidence: quite high", "min_confidence: .*words such as"),
        (SHOP + "min_suport: 0.1", "unknown key 'min_suport'. Did you mean 'min_support'"),
        (SHOP + "rules: {topk: 1}", "rules: unknown key 'topk'. Did you mean 'top_k'"),
        (SHOP + "methods: {m: {terms: hegde}}", r"methods\.m\.terms: .*Did you mean 'hedge'"),
        (SHOP + "methods: {m: {terms: fixed}}", r"methods\.m\.peaks: `terms: fixed` needs them"),
        (SHOP + "methods: {m: {peaks: [2, 1]}}", r"methods\.m\.peaks: the values must rise"),
        (SHOP + "methods: {m: {miner: eclat}}", r"methods\.m\.miner: .*'apriori' or 'fpgrowth'"),
        (SHOP + "methods: {../m: {}}", "cannot name a results folder"),
        (SHOP + "methods: {m: {}, M: {}}", "differ only in case"),
        (SHOP + "algebras: {quantities: {very: 0.5}}", r"algebras\.quantities: .*sum to 1"),
        (SHOP + "sweep: {min_support: [0.1, 2.5]}", r"sweep\.min_support: "),
        (SHOP + "sweep: {compare.rules: [1]}", "sweep: 'compare.rules' cannot be swept"),
        (SHOP + "sweep: {rules: [{top_k: 1}]}", "sweep: sweep the keys inside 'rules'"),
        (SHOP + "sweep: {sed: [1]}", "sweep: unknown key 'sed'"),
        (SHOP + "seed: 1\nseed: 2", "line 3, column 1: 'seed' is set twice"),
        (SHOP + "seed: [1", "config.yaml, line 2"),
        ("datasets: {shop: {path: no.csv}}", r"datasets\.shop\.path: there is no file"),
        ("datasets: {shop: {path: shop.csv, methods: [ga]}}", "no method 'ga'"),
        ("datasets: {shop: {}}", "give either `path` or `simulate`"),
        ("seed: 1", "datasets: Field required"),
        ("- 1", "expected keys and values"),
    ],
)
def test_a_bad_config_names_its_key(write, text, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        checked(write(text))


def test_the_nearest_setting_wins(write):
    path = write("""
        min_support: 1e-3
        min_confidence: 0.9
        rules: {top_k: 5, consequent: [007, NO]}
        methods: {a: {terms: hedge}, b: {terms: ga_published, min_support: 0.3, population: 8}}
        datasets: {shop: {path: shop.csv, min_confidence: 0.2, rules: {rank_by: lift}}}
    """)
    a, b = (point.settings for point in Config.parse(read_yaml(path), path.parent).setups("shop"))
    assert (a.support, a.confidence, a.keep, a.weighted) == (0.001, 0.2, "largest", True)
    assert (b.support, b.keep, b.weighted, b.population, b.generations) == (
        0.3,
        "all",
        False,
        8,
        500,
    )
    assert (a.rules.top_k, a.rules.rank_by, a.rules.consequent) == (5, "lift", ["007", "NO"])


def test_the_library_refuses_a_setting_that_its_step_ignores():
    data = baskets([["a"]] * 1000)
    with pytest.raises(fz.FuzzyRulesError, match="no setting 'min_confidence'"):
        fz.learn(data, min_confidence=0.5)
    with pytest.raises(fz.FuzzyRulesError, match=r"400 in 1,000 transactions is 0\.4"):
        fz.mine(fz.fuzzify(data, fz.learn(data)), 400)


def test_a_data_set_overrides_shared_methods_but_not_its_own(write):
    path = write("""
        methods: {m: {min_support: 0.1}}
        rules:
        sweep: {rules: {top_k: [5, 10]}}
        datasets:
          shared: {path: shop.csv, min_support: 0.2}
          own: {path: shop.csv, min_support: 0.2, methods: {m: {min_support: 0.3}}}
    """)
    config = Config.parse(read_yaml(path), path.parent)
    assert [config.setups(name)[0].settings.support for name in config.datasets] == [0.2, 0.3]
    assert [p.settings.rules.top_k for p in config.swept_setups("own", path.parent)] == [5, 10]


def test_a_skipped_step_is_named():
    with pytest.raises(TypeError, match=r"what fuzzylib\.fuzzify returns, not a Transactions"):
        fz.mine(baskets([["a"]]))
