// Which rules an address asks for, and in what order.

import { upTo } from "./dom.js";
import { LUCK } from "./format.js";

export const SIDES = ["if", "then", "any"];
/** A value within rounding of a bound is on it, as for the thresholds in mining. */
const SLACK = 1e-12;
const orders = new WeakMap();

/**
 * `picked` have the items and terms that were asked for, and `shown` pass every filter too.
 * Of those within the ranges, `redundant` and `lucky` were hidden as such.
 */
export function query(model, state) {
  let picked = ordered(model, state.get("sort") ?? "");
  for (const test of pickTests(model, state)) picked = picked.filter(test);
  let ranged = picked;
  for (const [name, values] of Object.entries(model.measures)) {
    const [least, most] = [bound(state, `min.${name}`), bound(state, `max.${name}`)];
    if (least !== null) ranged = ranged.filter((r) => values[r] >= least - SLACK * Math.abs(least));
    if (most !== null) ranged = ranged.filter((r) => values[r] <= most + SLACK * Math.abs(most));
  }
  const sure = state.has("sure") ? ranged.filter((rule) => !mayBeLuck(model, rule)) : ranged;
  const shown = state.has("redundant") ? sure : sure.filter((rule) => !model.redundant[rule]);
  return {
    picked,
    shown,
    lucky: ranged.length - sure.length,
    redundant: sure.length - shown.length,
  };
}

export const mayBeLuck = (model, rule) => model.measures.p_value?.[rule] > LUCK;

export function bound(state, key) {
  const value = Number.parseFloat(state.get(key));
  return Number.isNaN(value) ? null : value;
}

/** Every pick must be met. But a rule has one Then, so any of the picks for that side will do. */
function pickTests(model, state) {
  const holding = (keys, columns) => {
    const wanted = new Uint8Array(model.terms.name.length + 1); // The first is for the padding, -1.
    for (const term of keys.flatMap((key) => model.choices.get(key)?.terms ?? [])) {
      wanted[term + 1] = 1;
    }
    return (rule) => columns.some((column) => wanted[column[rule] + 1]);
  };
  return [
    ...(state.has("then") ? [holding(state.getAll("then"), [model.thens])] : []),
    ...state.getAll("if").map((key) => holding([key], model.ifs)),
    ...state.getAll("any").map((key) => holding([key], [model.thens, ...model.ifs])),
  ];
}

/** `sort` is a column's name, after a minus sign for a falling order. Ties keep the file's order. */
function ordered(model, sort) {
  if (!orders.has(model)) orders.set(model, new Map());
  const known = orders.get(model);
  if (!known.has(sort)) {
    const keys = sortKeys(model, sort.replace(/^-/, ""));
    const sign = sort.startsWith("-") ? -1 : 1;
    const rules = new Int32Array(model.length).map((_, rule) => rule);
    const compare = (a, b) => {
      for (const key of keys) if (key[a] !== key[b]) return key[a] < key[b] ? -sign : sign;
      return a - b;
    };
    known.set(sort, keys.length ? rules.sort(compare) : rules);
  }
  return known.get(sort);
}

function sortKeys(model, column) {
  if (Object.hasOwn(model.measures, column)) return [model.measures[column]];
  if (column !== "if" && column !== "then") return [];
  const { compare } = new Intl.Collator("en", { numeric: true });
  const rank = [];
  upTo(model.terms.name.length)
    .sort((a, b) => compare(model.itemName(a), model.itemName(b)))
    .forEach((term, place) => rank[term] = place);
  return (column === "if" ? model.ifs : [model.thens]).map((terms) =>
    terms.map((t) => rank[t] ?? -1)
  );
}
