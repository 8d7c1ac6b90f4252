// How many of the shown rules lead from each item to each other. A cell is a link to its rules.

import { linkTo } from "./address.js";
import { byId, svg } from "./dom.js";
import { clipped, drawing, INK, shade, words } from "./drawing.js";
import { commas, counted } from "./format.js";

const [MOST_ITEMS, ROW, HEAD] = [8, 22, 116];

/** The items that are most often in some columns of terms, and how many items there are. */
function commonest(model, columns, rules) {
  const counts = new Int32Array(model.items.name.length);
  for (const column of columns) {
    for (const rule of rules) if (column[rule] >= 0) counts[model.terms.item[column[rule]]]++;
  }
  const used = [...counts.keys()].filter((item) => counts[item]).sort((a, b) =>
    counts[b] - counts[a]
  );
  return [used.slice(0, MOST_ITEMS), used.length];
}

export function drawMatrix(model, state, rules) {
  byId("matrix").parentElement.hidden = !rules.length;
  const [[ifs, allIfs], [thens, allThens]] = [model.ifs, [model.thens]].map((side) =>
    commonest(model, side, rules)
  );
  const counts = ifs.map(() => thens.map(() => 0));
  for (const rule of rules) {
    const across = thens.indexOf(model.terms.item[model.thens[rule]]);
    if (across < 0) continue;
    for (const column of model.ifs) {
      const down = column[rule] < 0 ? -1 : ifs.indexOf(model.terms.item[column[rule]]);
      if (down >= 0) counts[down][across]++;
    }
  }
  const width = Math.max(byId("matrix").clientWidth, 380);
  const left = 144;
  const step = Math.min((width - left - 36) / thens.length, 60);
  const most = Math.max(...counts.flat());
  const { name } = model.items;
  const titled = (node, title) => svg("g", {}, svg("title", {}, title), node);
  // A pick that is already about the item, such as one of its terms, is kept.
  const about = (side, item) =>
    state.getAll(side).filter((key) =>
      model.choices.get(key)?.terms.some((t) => model.terms.item[t] === item)
    );
  const picks = (side, item) => about(side, item).length ? about(side, item) : [name[item]];

  function cell(count, down, across) {
    const [x, y, depth] = [left + across * step, HEAD + down * ROW, Math.sqrt(count / most)];
    const box = { x, y, width: step - 2, height: ROW - 2, rx: 3 };
    if (!count) return svg("rect", { ...box, fill: "#f3f5f7" });
    const [before, after] = [ifs[down], thens[across]];
    const href = linkTo({
      if: [...new Set([...state.getAll("if"), ...picks("if", before)])],
      then: picks("then", after),
    });
    const text = count < 1000 ? count : `${Math.round(count / 1000)}k`;
    return svg(
      "a",
      { href },
      svg("title", {}, `${counted(count, "rule")} from ${name[before]} to ${name[after]}`),
      svg("rect", { ...box, fill: shade(1.3 * depth - 0.4) }),
      words(x + step / 2 - 1, y + 14, text, "middle", { fill: depth > 0.62 ? "#fff" : INK }),
    );
  }

  const strong = { fill: INK, "font-weight": 600 };
  byId("matrix").replaceChildren(drawing(
    width,
    HEAD + MOST_ITEMS * ROW,
    "Rules between items",
    words(left - 8, HEAD - 6, "If ↓  Then →", "end", strong),
    ifs.map((item, at) =>
      titled(
        words(left - 8, HEAD + at * ROW + 14, clipped(name[item], left - 10), "end"),
        name[item],
      )
    ),
    thens.map((item, at) => {
      const transform = `translate(${left + (at + 0.5) * step} ${HEAD - 6}) rotate(-62)`;
      return titled(words(0, 0, clipped(name[item], HEAD - 6), "start", { transform }), name[item]);
    }),
    counts.flatMap((row, down) => row.map((count, across) => cell(count, down, across))),
  ));
  byId("matrix-extent").textContent = "Click a count to see its rules." +
    (Math.max(allIfs, allThens) > MOST_ITEMS
      ? ` These are the commonest of ${commas(allIfs)} If and ${commas(allThens)} Then items.`
      : "");
}
