// Saving tables and figures from the page alone.

import { html } from "./dom.js";

const NOT_IN_XML = /[\p{Cc}\ufffe\uffff]/gu;

function download(name, href) {
  html("a", { download: name, href }).click();
}

function saveBlob(name, parts, type) {
  const url = URL.createObjectURL(new Blob(parts, { type }));
  download(name, url);
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/** As in the pipeline's own files, an apostrophe keeps text from being run as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return `${value ?? ""}`.replace("Infinity", "inf");
  return `"${value.replace(/^(?='*[-=+@\t\r])/, "'").replaceAll('"', '""')}"`;
}

/** The byte order mark tells Excel that the file is UTF-8. */
function saveCsv(name, rows) {
  const lines = Array.from(rows, (row) => `${row.map(csvCell).join(",")}\n`);
  saveBlob(`${name}.csv`, ["\ufeff", lines.join("")], "text/csv");
}

export function saveRules(model, rules) {
  const [texts, measures] = [
    model.terms.name.map((_, t) => model.textOf(t)),
    Object.values(model.measures),
  ];
  function* rows() {
    yield ["antecedent", "consequent", ...Object.keys(model.measures), "redundant", "sentence"];
    for (const rule of rules) {
      yield [
        model.ifsOf(rule).map((term) => texts[term]).join(" & "),
        texts[model.thens[rule]],
        ...measures.map((values) => values[rule]),
        model.redundant[rule] > 0,
        model.sentenceOf(rule),
      ];
    }
  }
  saveCsv(`${model.name}-rules${model.isCut ? "-incomplete" : ""}`, rows());
}

/** A button's `data-save` says what to save of the `.saved` element that it is in. */
export function save(button, model) {
  const owner = button.closest(".saved");
  const { name } = owner.dataset;
  const part = (tag) => owner.querySelector(tag);
  const ways = {
    table: () => saveCsv(name, JSON.parse(part("script").textContent)),
    findings: () =>
      saveCsv(name, [Object.keys(model.findings[0]), ...model.findings.map(Object.values)]),
    image: () => download(`${name}.png`, part("img").src),
    canvas: () => download(`${name}.png`, part("canvas").toDataURL()),
    drawing: () =>
      saveBlob(
        `${name}.svg`,
        [new XMLSerializer().serializeToString(part("svg")).replace(NOT_IN_XML, " ")],
        "image/svg+xml",
      ),
  };
  ways[button.dataset.save]();
}
