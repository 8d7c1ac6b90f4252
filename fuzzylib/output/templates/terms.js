// One item's terms: drawn over its histogram, and listed.

import { freshLink } from "./address.js";
import { html, svg, upTo } from "./dom.js";
import { BLUE, clipped, drawing, INK, linear, words } from "./drawing.js";
import { commas, percent } from "./format.js";
import { Histogram } from "./histogram.js";

export function termsFigure(model, item, width) {
  const isNominal = !model.items.bins[item];
  const [chart, caption] = (isNominal ? categoryChart : termChart)(model, item, width);
  return html(
    "figure",
    { class: "card saved", "data-name": `${model.name}-${model.items.name[item]}` },
    chart,
    html("figcaption", {}, caption),
    html("button", { "data-save": "drawing" }, "Save as SVG"),
  );
}

/** The points of a term's outline over its item's histogram, as values and degrees. */
function outline(terms, term) {
  const points = terms.values.length / terms.name.length;
  return upTo(points).map((at) => points * term + at).map((
    at,
  ) => [terms.values[at], terms.degrees[at]]);
}

/** The middle of the longest stretch at the height `top`. A negated term has two such stretches. */
function middleOfTop(corners, top) {
  const stretches = corners.flatMap(([across, down], at) => {
    const next = corners[at + 1];
    return down === top ? [[across, next?.[1] === top ? next[0] : across]] : [];
  });
  const [[start, end]] = stretches.toSorted(([a, b], [c, d]) => (d - c) - (b - a));
  return (start + end) / 2;
}

function termChart(model, item, width) {
  const { terms } = model;
  const plot = new Histogram(model, item, { left: 34, right: width - 14, bottom: 220 });
  const [x, y] = [
    linear(plot.start, plot.end, 0, plot.right - plot.left),
    linear(0, 1, plot.bottom, 34),
  ];
  const lines = model.termsOf[item].filter((term) => !terms.nominal[term]).flatMap((term, at) => {
    const corners = outline(terms, term).map(([value, degree]) => [x(value), y(degree)]);
    // A term's name stands over its highest part, or points to it. Neighbours take turns.
    const top = Math.min(...corners.map(([, down]) => down));
    const beyond = top > y(1) ? terms.beyond[term] : 0;
    const middle = beyond ? x(beyond > 0 ? plot.end : plot.start) : middleOfTop(corners, top);
    const word = terms.word[term];
    const name = beyond > 0 ? `${word} →` : beyond < 0 ? `← ${word}` : word;
    const anchor = middle < 40 ? "start" : middle > x(plot.end) - 40 ? "end" : "middle";
    const up = at % 2 ? 20 : 7;
    const colour = terms.colour[term];
    return [
      svg("polyline", {
        points: corners.join(" "),
        fill: "none",
        stroke: colour,
        "stroke-width": 2.5,
      }),
      words(middle, top - up, name, anchor, { fill: colour, "font-weight": 700 }),
    ];
  });
  const chart = drawing(
    width,
    240,
    `The terms of ${model.items.name[item]} over its values`,
    plot.bars(plot.counts, plot.bottom, plot.bottom - 34, "#dde1e6"),
    plot.axis(width < 500 ? 4 : 8),
    [0, 0.5, 1].map((degree) => words(plot.left - 7, y(degree) + 4, `${degree}`, "end")),
    svg("svg", { x: plot.left, width: plot.right - plot.left }, lines), // This clips them.
  );
  const beyond = plot.runsOver.includes(true)
    ? " A bar with an arrow also counts all values beyond it."
    : "";
  return [
    chart,
    `The bars show how common each value is. Each line is a term: at 1 a value fits the word fully, and at 0 not at all.${beyond}`,
  ];
}

function categoryChart(model, item, width) {
  const { terms } = model;
  const all = model.termsOf[item].toSorted((a, b) => terms.support[b] - terms.support[a]);
  const shown = all.slice(0, 15);
  const x = linear(0, terms.support[shown[0]], 0, width - 200);
  const rows = shown.flatMap((term, at) => [
    words(132, 24 * at + 16, clipped(terms.name[term], 130), "end"),
    svg("rect", {
      x: 140,
      y: 24 * at + 4,
      width: x(terms.support[term]),
      height: 16,
      rx: 2,
      fill: BLUE,
    }),
    words(146 + x(terms.support[term]), 24 * at + 16, percent(terms.support[term]), "start", {
      fill: INK,
    }),
  ]);
  const which = shown.length < all.length
    ? `the ${shown.length} commonest of ${commas(all.length)} categories`
    : model.items.withheld[item]
    ? "each category that is shown"
    : "each category";
  return [
    drawing(width, 24 * shown.length + 4, "Categories", rows),
    `The share of the data in ${which}.`,
  ];
}

export function termsTable(model, item) {
  const { terms } = model;
  const ofItem = model.termsOf[item];
  const number = (tag, content) => html(tag, { class: "number" }, content);
  const rows = ofItem.map((term) =>
    html(
      "tr",
      {},
      html(
        "td",
        {},
        html("b", { class: "term", style: `--colour: ${terms.colour[term]}` }, terms.word[term]),
      ),
      html("td", {}, terms.range[term]),
      number("td", percent(terms.support[term])),
      number(
        "td",
        html(
          "a",
          { href: freshLink({ view: "rules", any: model.textOf(term), redundant: 1 }) },
          commas(terms.any[term]),
        ),
      ),
    )
  );
  const saved = ofItem.map((
    term,
  ) => [model.itemName(term), ...["name", "range", "support", "any"].map((n) => terms[n][term])]);
  return html(
    "div",
    { class: "card saved", "data-name": `${model.name}-${model.items.name[item]}-terms` },
    html(
      "table",
      {},
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          html("th", {}, "Term"),
          html("th", {}, !terms.nominal[ofItem[0]] && "Values"),
          number("th", "Support"),
          number("th", "Rules"),
        ),
      ),
      html("tbody", {}, rows),
    ),
    html(
      "p",
      { class: "quiet" },
      "Support is the share of all transactions that fit a term, where a near fit counts in part. Only the terms that were mined are shown.",
    ),
    html("button", { "data-save": "table" }, "Save as CSV"),
    html(
      "script",
      { type: "application/json" },
      JSON.stringify([["item", "term", "values", "support", "rules"], ...saved]),
    ),
  );
}
