// An item's values as bars over an axis.

import { svg } from "./dom.js";
import { GREY, linear, ticks, words } from "./drawing.js";

export class Histogram {
  /** The bars stand on `bottom`, between `left` and `right`. */
  constructor({ items }, item, box) {
    const [start, step, bins] = [items.start[item], items.step[item], items.bins[item]];
    const first = item * items.counts.length / items.name.length;
    Object.assign(this, box, { start, step, end: start + step * bins });
    this.counts = [...items.counts.subarray(first, first + bins)];
    this.runsOver = [items.has_lower[item] > 0, items.has_higher[item] > 0];
    this.isWhole = step % 1 === 0 && Math.abs(start % 1) === 0.5;
  }

  /** Where a value lies. One beyond the axis lies at its end. */
  x(value) {
    const { start, end, left, right } = this;
    return linear(start, end, left, right)(Math.max(start, Math.min(end, value)));
  }

  /** The greatest of `counts` stands `height` tall on `base`. */
  bars(counts, base, height, fill) {
    const most = Math.max(...counts, 1);
    return this.counts.map((_, bin) => {
      const [x, next] = [bin, bin + 1].map((edge) => this.x(this.start + edge * this.step));
      const tall = height * counts[bin] / most;
      return svg("rect", { x: x + 0.5, y: base - tall, width: next - x - 1, height: tall, fill });
    });
  }

  axis(count) {
    const { start, end, left, right, bottom } = this;
    const label = (value) => Math.abs(value) >= 10000 ? value.toLocaleString("en") : `${value}`;
    const marks = ticks(start, end, count, this.isWhole ? 1 : 0);
    // An end bar that also counts the values beyond it has an arrow, and no number to mislead.
    const clear = (value) =>
      !(this.runsOver[0] && this.x(value) < left + 16) &&
      !(this.runsOver[1] && this.x(value) > right - 16);
    return svg(
      "g",
      {},
      svg("path", { d: `M${left} ${bottom}H${right}`, stroke: GREY }),
      marks.filter(clear).map((value) => words(this.x(value), bottom + 13, label(value), "middle")),
      this.runsOver[0] && words(left, bottom + 13, "←"),
      this.runsOver[1] && words(right, bottom + 13, "→", "end"),
    );
  }
}
