// Numbers as people read them. This is the only place where a number is rounded.

import { byId } from "./dom.js";

// These come from fuzzylib/measures.py. Any other measure is a user's.
const MEASURES = JSON.parse(byId("measure-table").textContent);
const USERS_MEASURE = "A measure of your own, from the config. Higher ranks first.";
export const LUCK = 0.05;

export const commas = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
export const titleOf = (measure) => MEASURES[measure]?.heading ?? measure;
export const meaningOf = (measure) => MEASURES[measure]?.meaning ?? USERS_MEASURE;
const styleOf = (measure) => MEASURES[measure]?.style ?? "any";
export const isShare = (measure) => styleOf(measure).endsWith("percent");

/** Without the noise that arithmetic leaves in the last digits. */
export const tidy = (number) => Number(number.toPrecision(12));

export function percent(share) {
  const nearlyAll = share >= 0.9995 && share < 1 - 1e-9;
  return nearlyAll ? "> 99.9%" : `${(100 * share).toPrecision(3)}%`;
}

export function written(measure, value) {
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "-∞";
  if (styleOf(measure) === "p") return value < 0.001 ? "< 0.001" : value.toFixed(3);
  if (styleOf(measure) === "ratio") return value.toFixed(2);
  if (styleOf(measure) === "whole") return commas(Math.round(value));
  return isShare(measure) ? percent(value) : value.toPrecision(4);
}
