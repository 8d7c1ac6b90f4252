// The small picture beside each finding.

import { html, svg } from "./dom.js";
import { BLUE, clipped, drawing, GREY, INK, widthOf, words } from "./drawing.js";
import { Histogram } from "./histogram.js";

const [WIDE, LABELS] = [310, 92];

export function drawEvidence(section, model) {
  section.querySelectorAll(".evidence").forEach((place, at) => {
    if (place.firstChild) return;
    const evidence = model.evidence[at];
    const labels = evidence.baskets
      ? ["These baskets", evidence.avoids ? "The others" : "Of their size"]
      : ["These rows", "The others"];
    const bars = evidence.shares.map((share, row) =>
      shareBar(4 + 19 * row, labels[row], share, evidence.percents[row], row ? GREY : BLUE)
    );
    const label = labels.map((name, row) => `${name}: ${evidence.percents[row]}`).join(". ");
    place.append(
      drawing(
        WIDE,
        evidence.range ? 128 : 42,
        label,
        bars,
        evidence.range && spread(model, evidence),
      ),
      html("button", { "data-save": "drawing", "aria-label": "Save this picture" }, "Save"),
    );
  });
}

function shareBar(y, label, share, text, fill) {
  const full = WIDE - LABELS - 44;
  return svg(
    "g",
    {},
    words(LABELS - 8, y + 11, label, "end"),
    svg("rect", { x: LABELS, y, width: full, height: 14, rx: 2, fill: "#f0f2f5" }),
    svg("rect", { x: LABELS, y, width: Math.max(1, full * share), height: 14, rx: 2, fill }),
    words(LABELS + full + 6, y + 11, text, "start", { fill: INK, "font-weight": 600 }),
  );
}

/** The values of the second half's item where the first half holds, above those of all the data. */
function spread(model, { items: [item], range, counts, baskets }) {
  const plot = new Histogram(model, item, { left: LABELS, right: WIDE - 12, bottom: 112 });
  const shading = `, with ${range.text} shaded`;
  const name = clipped(model.items.name[item], plot.right - widthOf(shading));
  const margin = plot.isWhole ? 0.5 : 0;
  const [from, to] = [plot.x(range.ends[0] - margin), plot.x(range.ends[1] + margin)];
  return svg(
    "g",
    {},
    words(plot.right, 57, name + shading, "end"),
    svg("rect", { x: from, y: 62, width: Math.max(to - from, 2), height: 50, fill: "#fdf0cd" }),
    words(LABELS - 8, 82, baskets ? "These baskets" : "These rows", "end"),
    plot.bars(counts, 86, 22, BLUE),
    words(LABELS - 8, 107, baskets ? "All that have it" : "All rows", "end"),
    plot.bars(plot.counts, 112, 22, "#aab2bb"),
    plot.axis(4),
  );
}
