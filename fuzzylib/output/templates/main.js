// Shows the data set, method and view that the address names.

import { address, freshLink, go, linkTo } from "./address.js";
import { byId } from "./dom.js";
import { drawEvidence } from "./evidence.js";
import { drawExplorer } from "./explorer.js";
import { drawItems } from "./items.js";
import { Model } from "./model.js";
import { prepareForPrint } from "./printing.js";
import { save } from "./saving.js";
import { unpack } from "./unpack.js";

const BY_METHOD = ["findings", "rules", "items"];
const main = document.querySelector("main");
const tabs = [...document.querySelectorAll("[data-tab]")];
const sets = [...document.querySelectorAll("[data-set]")];
const models = new Map();
let current = {};

/** What the address names or, where the page has no such thing, the default. */
function placeOf(state) {
  const named = (name) => sets.find((each) => each.dataset.set === name);
  const set = named(state.get("data")) ?? named(document.body.dataset.opensOn);
  const methods = [...set.querySelectorAll("[data-view=findings]")];
  const findings = methods.find((each) => each.dataset.method === state.get("method")) ??
    methods[0];
  const tab = tabs.find((each) => each.dataset.tab === state.get("view")) ?? tabs[0];
  return {
    set,
    methods,
    findings,
    method: findings?.dataset.method,
    view: findings && tab.dataset.tab,
  };
}

function modelOf({ set, findings, method }) {
  if (!models.has(findings)) {
    const contents = unpack(findings.querySelector("script").textContent);
    models.set(
      findings,
      contents.then((unpacked) => new Model(`${set.dataset.set}-${method}`, unpacked)),
    );
  }
  return models.get(findings);
}

function drawFrame({ set, methods, method, view }) {
  for (const each of sets) each.hidden = each !== set;
  for (const each of document.querySelectorAll("[data-view]")) {
    each.hidden = each.dataset.view !== view || (each.dataset.method ?? method) !== method;
  }
  for (const tab of tabs) {
    tab.href = linkTo({ view: tab.dataset.tab });
    tab.setAttribute("aria-current", tab.dataset.tab === view);
  }
  document.querySelector("nav").hidden = !view;
  byId("data").value = set.dataset.set;
  byId("methods").hidden = methods.length < 2 || !BY_METHOD.includes(view);
  if (set !== current.set) {
    byId("method").replaceChildren(
      ...methods.map(({ dataset }) => new Option(dataset.method, dataset.method)),
    );
  }
  byId("method").value = method;
}

async function draw() {
  const { hash } = location;
  const state = address();
  const place = placeOf(state);
  main.ariaBusy = true;
  const model = BY_METHOD.includes(place.view) ? await modelOf(place) : null;
  if (hash !== location.hash) return; // A later change overtook this one while it was unpacked.
  drawFrame(place);
  const item = state.get("item");
  if (
    current.set &&
    (place.set !== current.set || place.view !== current.view || item !== current.item)
  ) scrollTo(0, 0);
  current = { ...place, model, item, width: main.clientWidth };
  if (place.view === "findings") drawEvidence(place.findings, model);
  if (place.view === "rules") drawExplorer(model, state);
  if (place.view === "items") drawItems(model, state);
  main.ariaBusy = false;
}

byId("data").onchange = ({ target }) => {
  location.hash = freshLink({ data: target.value, view: current.view });
};
byId("method").onchange = ({ target }) => go({ method: target.value });
main.addEventListener("click", ({ target }) => target.dataset.save && save(target, current.model));
addEventListener("hashchange", draw);
addEventListener("resize", () => main.clientWidth !== current.width && draw());
addEventListener("beforeprint", prepareForPrint);
draw();
