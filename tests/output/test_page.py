"""report.html in a real browser, against rules.parquet."""

import shutil
import subprocess
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from showcase import HOSTILE, NAMES, mined

from fuzzylib.common.names import unguarded
from fuzzylib.output import report

MEASURES = ["support", "confidence", "lift", "p_value"]
VIEWS = ["findings", "rules", "items", "comparison", "figures", "data"]
_DRAWN = "window.drawn === location.hash && document.querySelector('main').ariaBusy === 'false'"


class Reader:
    """Someone who has the report open."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_function(f"() => {_DRAWN}")

    def open(self, data, view="rules", **state):
        address = urlencode({"data": data, "view": view} | state, doseq=True)
        self.page.evaluate("address => { location.hash = address }", address)
        self.settle()

    def click(self, selector):
        self.page.locator(f"{selector} >> visible=true").first.click()
        self.settle()

    def enter(self, selector, text):
        self.page.fill(selector, text)
        self.page.press(selector, "Enter")
        self.settle()

    def text(self, selector="main"):
        return self.page.inner_text(selector)

    def listed(self, table="#rules"):
        """The places in rules.parquet of the rules in a table."""
        rows = self.page.locator(f"{table} tbody tr[data-rule]")
        return rows.evaluate_all("rows => rows.map(row => +row.dataset.rule)")

    def save(self, selector):
        with self.page.expect_download() as download:
            self.click(selector)
        return download.value

    def saved_table(self, selector="#save-rules"):
        return pd.read_csv(self.save(selector).path(), engine="pyarrow")

    def assert_holds(self, rules):
        """The count, the first page and the saved file are all of exactly these rules."""
        assert len(rules)
        assert self.text("#count").startswith(f"{len(rules):,} rule")
        assert self.listed() == list(rules.index[:25])
        saved = self.saved_table()
        for name in ("antecedent", "consequent", "sentence"):
            assert list(saved[name].map(unguarded)) == list(rules[name])
        assert (saved[MEASURES].to_numpy() == rules[MEASURES].to_numpy()).all()


@pytest.fixture(scope="module")
def tab(shown):
    """One tab for all tests. It must see no error, no dialog and no request."""
    program = shutil.which("chromium") or pytest.skip("chromium is not installed")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program, args=flags).new_page()
        page.faults = faults = []
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.add_init_script(
            "const note = () => window.drawn = location.hash;"
            "note(); addEventListener('hashchange', note)"
        )
        page.set_default_timeout(20_000)
        page.goto((shown.results / "report.html").as_uri())
        yield page


@pytest.fixture
def reader(tab):
    tab.set_viewport_size({"width": 1280, "height": 900})
    yield Reader(tab)
    faults, tab.faults[:] = list(tab.faults), []
    assert faults == []


def having(rules, item, term=None, side="any"):
    def is_among(items, terms):
        return any(i == item and term in (None, t) for i, t in zip(items, terms, strict=True))

    before = np.array(list(map(is_among, rules.antecedent_items, rules.antecedent_terms)))
    after = (rules.consequent_item == item) & (rules.consequent_term == term if term else True)
    return rules[{"if": before, "then": after, "any": before | after}[side]]


def test_many_data_sets_open_on_the_study_and_one_is_shown_at_a_time(reader, shown):
    reader.page.evaluate("location.hash = ''")
    reader.settle()
    assert reader.text().startswith("The study of 5 data sets")
    assert (shown.results / "_study/verdict.txt").read_text().strip() in reader.text()
    reader.click(".sets a >> text=birds")
    (heading,) = reader.page.locator("h1:visible").all_inner_texts()
    assert heading.endswith("findings in birds")
    reader.click("[data-tab=comparison]")
    ending = reader.text("[data-view=comparison]:visible > :last-child")
    best = shown.table("birds/comparison.csv").set_index("method").explained.idxmax()
    assert f"{best} is ahead" in ending


@pytest.mark.parametrize("dataset", ["birds", "shop"])
def test_findings_come_in_groups_each_with_its_evidence(reader, shown, dataset):
    findings = pd.read_parquet(shown.results / dataset / "q/findings.parquet")
    reader.open(dataset, "findings")
    groups = reader.page.locator(".group:visible").all()
    assert [group.locator(".sentence").all_inner_texts() for group in groups] == [
        list(own.sentence) for _, own in findings.groupby("group")
    ]
    for picture, finding in zip(
        reader.page.locator(".evidence:visible svg").all(), findings.itertuples(), strict=True
    ):
        widths = picture.locator("rect").evaluate_all("all => all.map(r => r.width.baseVal.value)")
        shares = [widths[1] / widths[0], widths[3] / widths[2]]
        assert shares == pytest.approx([finding.confidence, finding.elsewhere], abs=1e-4)
    saved = reader.saved_table("[data-save=findings]")
    assert (list(saved.sentence), list(saved.hits)) == (
        list(findings.sentence),
        list(findings.hits),
    )


@pytest.mark.parametrize(
    ("dataset", "side", "typed", "item", "term"),
    [
        ("birds", "any", "sex is male", "sex", "male"),
        ("birds", "if", "body_mass_g=High", "body_mass_g", "High"),
        ("birds", "then", "SPECIES", "species", None),
        ("shop", "any", "frozen meat", "frozen meat", None),
        ("shop", "then", "creme high", "crème", "High"),
        ("shop", "if", "牛乳=Low", "牛乳", "Low"),
        ("shop", "then", "ХЛЕБ", "хлеб", None),
        ("shop", "then", "=1+1", "=1+1", None),
        ("shop", "if", "a=>b=High", "a=>b", "High"),
        ("shop", "any", "salt & pepper", "salt & pepper", None),
        ("shop", "then", HOSTILE, HOSTILE, None),
    ],
)
def test_a_search_is_exact(reader, shown, dataset, side, typed, item, term):
    reader.open(dataset, redundant=1)
    rules = having(mined(shown, dataset), item, term, side)
    reader.page.fill(f"#pick-{side}", typed)
    assert reader.text("[aria-selected=true]:visible > small") == f"{len(rules):,} rules"
    reader.enter(f"#pick-{side}", typed)
    reader.assert_holds(rules)


def test_filters_add_up_survive_a_reload_and_count_what_they_hide(reader, shown):
    reader.open("birds")
    reader.enter("#pick-then", "species is Gentoo")
    reader.enter("#pick-then", "sex")
    reader.enter("#pick-if", "body_mass_g")
    reader.enter("[aria-label='Confidence from']", "60")
    reader.enter("[aria-label='Lift to']", "2.7")
    rules = having(mined(shown, "birds"), "body_mass_g", side="if").query(
        "(consequent == 'species=Gentoo' or consequent_item == 'sex')"
        " and confidence >= 0.6 and lift <= 2.7"
    )
    reader.page.reload()
    reader.settle()
    assert reader.page.input_value("[aria-label='Confidence from']") == "60"
    reader.assert_holds(rules[~rules.redundant])
    assert f"Hidden as redundant: {rules.redundant.sum()} more" in reader.text("#count")
    reader.click("#redundant")
    reader.assert_holds(rules)
    reader.click("#clear")
    reader.assert_holds(mined(shown, "birds").query("not redundant"))


@pytest.mark.parametrize("measure", MEASURES)
def test_sorting_by_keyboard_is_by_exact_values_and_keeps_the_focus(reader, shown, measure):
    rules = mined(shown, "shop")
    reader.open("shop", redundant=1)
    button = reader.page.locator(f"[data-column={measure}]")
    for rising in (measure == "p_value", measure != "p_value"):
        button.focus()
        reader.page.keyboard.press("Enter")
        reader.settle()
        expect(button).to_be_focused()
        ordered = rules.sort_values(measure, ascending=rising, kind="stable")
        reader.assert_holds(ordered)
    reader.click("#next")
    assert reader.listed() == list(ordered.index[25:50])
    lifts = reader.page.locator("#rules td[data-title=Lift]").all_inner_texts()
    assert lifts == [f"{lift:.2f}" for lift in ordered.lift[25:50]]


def test_sorting_by_a_side_goes_by_name(reader, shown):
    reader.open("birds")
    reader.click("[data-column=then]")
    items = [text.split("=")[0] for text in reader.saved_table().consequent]
    assert items == sorted(mined(shown, "birds").query("not redundant").consequent_item)


def test_rules_that_may_be_luck_are_marked_and_can_be_hidden(reader, shown):
    rules = mined(shown, "birds")
    for sort in ("p_value", "-p_value"):
        reader.open("birds", sort=sort, redundant=1)
        marked = [
            "may be luck" in row for row in reader.page.locator("#rules tbody tr").all_inner_texts()
        ]
        assert marked == list(rules.p_value[reader.listed()] > 0.05)
        assert any(marked) == (sort == "-p_value")
    reader.open("birds", redundant=1)
    reader.click("#sure")
    reader.assert_holds(rules[rules.p_value <= 0.05])


def test_back_restores_the_controls_and_the_table_together(reader, shown):
    reader.open("birds", redundant=1)
    reader.page.select_option("#method", "h")
    reader.settle()
    reader.enter("#pick-any", "island")
    reader.page.goto("about:blank")
    for method, rules in (
        ("h", having(mined(shown, "birds", "h"), "island")),
        ("h", mined(shown, "birds", "h")),
        ("q", mined(shown, "birds")),
    ):
        reader.page.go_back()
        reader.settle()
        assert reader.page.input_value("#method") == method
        assert reader.page.locator(".chip").count() == ("island" in reader.page.url)
        reader.assert_holds(rules)


def test_the_charts_are_linked_to_the_table(reader, shown):
    rules = mined(shown, "birds")
    reader.open("birds", redundant=1)
    cell = reader.page.locator("#matrix a").first
    count, _, _, before, _, after = cell.locator("title").text_content().split()
    reader.click("#matrix a")
    chosen = having(having(rules, before, side="if"), after, side="then")
    assert len(chosen) == int(count)
    reader.assert_holds(chosen)

    reader.open("birds", redundant=1, sort="-support")
    reader.page.locator("#rules tbody tr").first.hover()
    ring = reader.page.locator("#ring").bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    reader.page.mouse.move(x, y)
    assert rules.sentence[rules.support.idxmax()] in reader.text("#tip")
    reader.page.mouse.click(x, y)
    reader.settle()
    expect(reader.page.locator(".chosen")).to_have_attribute(
        "data-rule", str(rules.support.idxmax())
    )

    reader.page.mouse.move(x + 4, y - 8)
    reader.page.mouse.down()
    reader.page.mouse.move(x - 150, y + 60)
    reader.page.mouse.up()
    reader.settle()
    ends = [
        float(box.input_value()) / 100 for box in reader.page.locator("#ranges input").all()[:4]
    ]
    inside = rules[rules.support.between(*ends[:2]) & rules.confidence.between(*ends[2:])]
    assert rules.support.idxmax() in inside.index and len(inside) < len(rules)
    reader.assert_holds(inside.sort_values("support", ascending=False, kind="stable"))


def test_an_item_opens_its_terms_over_its_histogram_with_its_rules(reader, shown):
    reader.open("birds", **{"then": "body_mass_g"})
    reader.click("#rules a >> text=body_mass_g")
    rules = having(mined(shown, "birds"), "body_mass_g")
    assert f"342 transactions and {len(rules)} rules" in reader.text("#item")
    assert reader.listed("#item") == list(rules[~rules.redundant].index[:10])
    picture = ElementTree.parse(reader.save("#item [data-save=drawing]").path())
    strokes = [line.get("stroke") for line in picture.findall(".//{*}polyline")]
    assert strokes == ["#0072b2", "#009e73", "#d55e00"]
    assert len(picture.findall(".//{*}rect")) == 24
    terms = reader.saved_table("#item [data-save=table]")
    assert list(terms.rules) == [len(having(rules, "body_mass_g", term)) for term in terms.term]

    reader.open("shop", "items")
    assert set(reader.page.locator("#item-list span").all_inner_texts()) == set(NAMES)
    reader.page.fill("#find-item", "牛")
    reader.click("#item-list a")
    assert reader.text("#item h1") == "牛乳"
    reader.page.fill("#find-item", "")


def test_a_nominal_item_opens_its_categories(reader):
    reader.open("birds", "items", item="species")
    assert all(name in reader.text("#item svg >> nth=0 >> ..") for name in ("Adelie", "Gentoo"))


def test_a_cut_list_says_so_and_has_the_true_top(reader, shown):
    rules = mined(shown, "big")
    assert len(rules) > report.MOST_RULES
    for measure in MEASURES:
        rising = measure == "p_value"
        reader.open("big", redundant=1, sort=measure if rising else f"-{measure}")
        cells = reader.page.locator(f"#rules td:nth-child({3 + MEASURES.index(measure)})")
        values = cells.evaluate_all("cells => cells.map(cell => +cell.title)")
        assert values == list(rules[measure].sort_values(ascending=rising)[:25])
    assert f"of the {len(rules):,} rules" in reader.text("#cut")
    assert int(reader.text("#count").split()[0].replace(",", "")) > 200_000

    reader.open("big", **{"then": "item 3=High", "min.lift": 3})
    assert "on this page" in reader.text("#count")
    total = len(having(rules, "item 3", "High"))
    assert f"item 3 is High is in {total:,} rules" in reader.text("#cut")
    assert "incomplete" in reader.save("#save-rules").suggested_filename
    reader.open("big", "items", item="item 3")
    assert "has room for only" in reader.text("#item")


def test_what_is_empty_says_why(reader):
    reader.open("noise", "findings")
    assert "Nothing was found that is both plain to see and beyond chance." in reader.text()
    reader.click("text=See why it has no rules")
    assert "No term reaches min_support 0.99" in reader.text()
    expect(reader.page.locator("#exploring")).to_be_hidden()
    reader.open("quiet", "findings")
    assert "The config turns findings off." in reader.text()
    reader.open("quiet", any="no such item", sort="nonsense", page="-3", **{"min.lift": "x"})
    assert "No rule passes these filters." in reader.text()
    assert "no such item (not found" in reader.text(".chip")


def test_every_table_and_figure_can_be_saved(reader, shown):
    reader.open("birds", "comparison")
    for folded in reader.page.locator("details:visible:not([open]) summary").element_handles():
        folded.click()
    names = reader.page.locator("details:visible").evaluate_all(
        "all => all.map(d => d.dataset.name)"
    )
    assert {"birds-sweep", "birds-held-out"} <= set(names)
    for name in names:
        stem = name.removeprefix("birds-")
        file = shown.results / "birds" / ("sweep.csv" if stem == "sweep" else f"tables/{stem}.csv")
        saved = reader.saved_table(f"[data-name='{name}'] button")
        pd.testing.assert_frame_equal(saved, pd.read_csv(file, engine="pyarrow"))

    reader.open("birds", "figures")
    files = sorted(shown.results.glob("birds/figures/*.png"))
    assert reader.page.locator("figure:visible").count() == len(files)
    for file in files[:3]:
        saved = reader.save(f"[data-name='birds-{file.stem}'] button")
        assert saved.path().read_bytes() == file.read_bytes()

    reader.open("shop")
    assert reader.save("[data-save=canvas]").path().read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(reader.save("[data-save=drawing]").path()).findall(".//{*}rect")


def test_a_saved_name_is_no_formula(reader):
    reader.open("shop", **{"then": "=1+1"})
    assert {text[:5] for text in reader.saved_table().consequent} == {"'=1+1"}


@pytest.mark.parametrize("dataset", ["shop", "birds", "noise", "_study"])
def test_a_narrow_window_does_not_scroll_sideways(reader, dataset):
    reader.page.set_viewport_size({"width": 375, "height": 700})
    for view in VIEWS:
        reader.open(dataset, view, item=HOSTILE, any=HOSTILE)
        assert reader.page.evaluate("document.documentElement.scrollWidth") <= 375, view
        for image in reader.page.locator("img:visible").all():
            assert image.bounding_box()["width"] >= 290


def test_print_keeps_every_column_and_the_filters(reader, shown, tmp_path):
    def printed():
        reader.page.pdf(path=tmp_path / "page.pdf", format="A4")
        program = shutil.which("pdftotext") or pytest.skip("pdftotext is not installed")
        return subprocess.check_output([program, "-layout", tmp_path / "page.pdf", "-"], text=True)

    reader.open("birds", any="sex=male", sort="-p_value", **{"min.lift": 1.1})
    text, rules = printed(), mined(shown, "birds")
    assert "On either side: sex is male · Lift from 1.1" in text
    assert all(f"{p:.3f}" in text for p in rules.p_value[reader.listed()] if p >= 0.001)
    reader.open("birds", "comparison")
    last = reader.page.locator("[data-name=birds-sweep] tr > :last-child").all_text_contents()
    sweep = printed().partition("The sweep")[2]
    assert all(cell.split()[0].partition("[")[0] in sweep for cell in last)
