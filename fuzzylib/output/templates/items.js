// The view of items: a list, and one item with its terms, findings and rules.

import { freshLink, linkTo } from "./address.js";
import { byId, html } from "./dom.js";
import { commas, counted, meaningOf, titleOf } from "./format.js";
import { query } from "./query.js";
import { headingRow, ruleRow } from "./rows.js";
import { nothingCalled, search } from "./search.js";
import { termsFigure, termsTable } from "./terms.js";

const [LISTED_ITEMS, ITEM_RULES] = [200, 10];

export function drawItems(model, state) {
  const matching = (typed) => search(model, typed).filter((choice) => "item" in choice);
  const name = state.get("item") ?? matching("")[0].key;
  const hadFocus = byId("item-list").contains(document.activeElement);

  function drawList() {
    const found = matching(byId("find-item").value);
    const listed = found.slice(0, LISTED_ITEMS);
    byId("item-list").replaceChildren(...listed.map(({ key, rules }) => {
      const link = { href: linkTo({ item: key }), "aria-current": key === name };
      return html(
        "li",
        {},
        html("a", link, html("span", {}, key), html("small", {}, counted(rules, "rule"))),
      );
    }));
    byId("item-count").textContent = listed.length
      ? `${commas(listed.length)} of ${counted(model.items.total, "item")}.${
        listed.length < found.length ? " Type to find others." : ""
      }`
      : nothingCalled(model);
  }

  byId("find-item").oninput = drawList;
  drawList();
  if (hadFocus) byId("item-list").querySelector("[aria-current=true]")?.focus();
  const item = model.choices.get(name)?.item;
  const parts = item === undefined ? [html("p", {}, nothingCalled(model))] : itemParts(model, item);
  byId("item").replaceChildren(html("h1", {}, name), ...parts.filter(Boolean));
}

function itemParts(model, item) {
  const findings = model.findings.filter((_, at) => model.evidence[at].items.includes(item));
  const total = model.rulesWith(model.termsOf[item]);
  const hasTerms = model.termsOf[item].length > 0;
  const isNominal = hasTerms && model.terms.nominal[model.termsOf[item][0]] > 0;
  const withheld = model.items.withheld[item];
  return [
    html(
      "p",
      { class: "lead" },
      `It is in ${counted(model.items.frequencies[item], "transaction")} and ${
        counted(total, "rule")
      }.`,
    ),
    withheld &&
    html(
      "p",
      { class: "note" },
      `This page leaves out ${
        commas(withheld)
      } of its terms or categories, as each rests on fewer than five rows.`,
    ),
    (isNominal || model.items.bins[item] > 0) &&
    termsFigure(model, item, byId("item").clientWidth - 34),
    hasTerms && termsTable(model, item),
    findings.length && html("h2", {}, "Its findings"),
    findings.length && html("ul", {}, findings.map(({ sentence }) => html("li", {}, sentence))),
    total && html("h2", {}, "Its rules"),
    total && itemRules(model, item, total),
  ];
}

function itemRules(model, item, total) {
  const any = model.items.name[item];
  const { picked, shown } = query(model, new URLSearchParams({ any }));
  const first = [...(shown.length ? shown : picked).subarray(0, ITEM_RULES)];
  const held = picked.length < total
    ? ` This page has room for only ${commas(picked.length)} of them; rules.csv has all.`
    : "";
  const measures = Object.keys(model.measures);
  const table = html(
    "table",
    { class: "rules" },
    html("thead", {}, headingRow(model)),
    html("tbody", {}, first.map((rule) => ruleRow(model, rule))),
  );
  return html(
    "div",
    { class: "card" },
    html(
      "p",
      {},
      `The leading ${commas(first.length)} of its ${counted(total, "rule")}.${held} `,
      html(
        "a",
        { href: freshLink({ view: "rules", any, redundant: 1 }) },
        "Filter, sort and save them",
      ),
    ),
    table,
    html(
      "p",
      { class: "quiet" },
      measures.flatMap((n) => [html("b", {}, `${titleOf(n)}. `), `${meaningOf(n)} `]),
    ),
  );
}
