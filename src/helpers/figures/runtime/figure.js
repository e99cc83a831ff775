/** Holds a figure's slider values, and redraws what depends on those that change. */
import { connectControl } from "./controls.js";
import { find, findAll, rewrite } from "./dom.js";
import { connectHandles } from "./dragging.js";
import { layerPainter } from "./drawing.js";
import { formatValue } from "./format.js";
import { connectSpeech } from "./speaking.js";
import { clamp } from "./spec.js";
import { special } from "./special.js";
import { connectTools } from "./tools.js";

/**
 * @typedef {object} LiveFigure
 * @property {import("./spec.js").FigureSpec} spec
 * @property {number[]} values
 * @property {((values: number[]) => Float64Array[])[]} compute For each layer, then each readout.
 * @property {Set<number>} sweeping The controls that Play is moving.
 * @property {boolean} played Whether Play, and not the reader, led to these values.
 * @property {(changes: Iterable<[number, number]>, byPlay?: boolean) => void} set Moves controls.
 * @property {(controls: number[], listener: () => void) => void} watch
 *
 * @typedef {HTMLElement & {liveFigure?: LiveFigure}} FigureRoot
 */

/**
 * Brings a figure to life, once. Scripts on the page find it as `root.liveFigure`.
 * @param {FigureRoot} root
 */
export function mountFigure(root) {
  if (root.liveFigure) return root.liveFigure;
  const figure = createFigure(JSON.parse(find(root, "script").textContent ?? ""));
  root.liveFigure = figure;
  const panels = findAll(root, ".figure-panel");
  for (const [k, layer] of figure.spec.layers.entries()) {
    const paint = layerPainter(figure, k, panels);
    figure.watch(layer.controls, () => paint(figure.values));
  }
  connectReadouts(figure, root);
  for (const [k, row] of findAll(root, ".figure-control").entries()) connectControl(figure, k, row);
  for (const [k, panel] of panels.entries()) connectHandles(figure, k, panel);
  connectTools(figure, root);
  connectSpeech(figure, root);
  holdHeight(find(root, ".figure-console"));
  pointToHiddenPanels(find(root, ".figure-panels"), find(root, ".figure-body"));
  return figure;
}

/**
 * @param {HTMLElement} panels
 * @param {HTMLElement} body
 */
function pointToHiddenPanels(panels, body) {
  function point() {
    const below = panels.scrollHeight - panels.clientHeight - panels.scrollTop;
    const scrolls = getComputedStyle(panels).overflowY === "auto";
    if (scrolls && below > 2) body.dataset.more = _`More below ↓`;
    else delete body.dataset.more;
  }
  panels.addEventListener("scroll", point, { passive: true });
  new ResizeObserver(point).observe(panels);
}

/**
 * With its height given, new text in a box does not make the browser lay out the whole page.
 * @param {HTMLElement} box
 */
function holdHeight(box) {
  const contents = find(box, "div");
  new ResizeObserver(([{ contentRect }]) => {
    box.style.setProperty("--held-height", `${contentRect.height}px`);
    box.classList.add("held");
  }).observe(contents);
}

/**
 * @param {import("./spec.js").FigureSpec} spec
 * @returns {LiveFigure}
 */
function createFigure(spec) {
  const values = spec.controls.map((control) => control.start);
  /** @type {[number[], () => void][]} */
  const watchers = [];
  const sweeping = new Set();

  /** @type {LiveFigure["set"]} */
  function set(changes, byPlay = false) {
    const moved = new Set();
    for (const [k, wanted] of changes) {
      const { low, high, whole } = spec.controls[k];
      const value = clamp(whole ? Math.round(wanted) : wanted, low, high);
      if (value === values[k] || Number.isNaN(value)) continue;
      values[k] = value;
      moved.add(k);
    }
    if (moved.size) figure.played = byPlay || [...sweeping].some((k) => !moved.has(k));
    for (const [controls, listener] of watchers) {
      if (controls.some((k) => moved.has(k))) listener();
    }
  }

  const compute = new Function("special", spec.program)(special);
  /** @type {LiveFigure["watch"]} */
  const watch = (...watcher) => watchers.push(watcher);
  const figure = { spec, values, compute, sweeping, played: false, set, watch };
  return figure;
}

/**
 * @param {LiveFigure} figure
 * @param {HTMLElement} root
 */
function connectReadouts(figure, root) {
  const { spec, values, compute, watch } = figure;
  const outputs = findAll(root, "output");
  const statuses = findAll(root, ".figure-status span");
  for (const [k, element] of [...outputs, ...findAll(root, ".figure-challenge span")].entries()) {
    const status = statuses[k - outputs.length];
    watch(status ? [...values.keys()] : spec.readouts[k].controls, () => {
      // A sweep passes through every value, so it would win a challenge for the reader.
      const waiting = status && figure.played;
      const [[value]] = waiting ? [[Number.NaN]] : compute[spec.layers.length + k](values);
      const text = waiting ? _`Your turn` : formatValue(value, spec.readouts[k]);
      rewrite(element, text);
      if (!status) return;
      rewrite(status, text);
      element.classList.toggle("solved", value === 0);
      status.classList.toggle("met", value === 0);
    });
  }
}
