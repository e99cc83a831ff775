/** The link to this page in another language takes along the reader's place and figures. */
import { findAll } from "../../../../helpers/figures/runtime/dom.js";

/** This page's query, with the state of each figure that is not where it started. */
function figureStates() {
  const query = new URLSearchParams(location.search);
  for (const { liveFigure, dataset } of /** @type {any[]} */ (findAll(document, ".live-figure"))) {
    const starts = liveFigure?.spec.controls.map((/** @type {any} */ { start }) => start);
    if (String(liveFigure?.values) === String(starts)) query.delete(dataset.label);
    else query.set(dataset.label, String(liveFigure.values));
  }
  return query;
}

/**
 * A link can be opened by any button, by a key, or from the menu that a long press brings up.
 * @param {string} selector
 * @param {(link: HTMLAnchorElement) => void} update
 */
export function beforeFollowing(selector, update) {
  for (const link of /** @type {HTMLAnchorElement[]} */ (findAll(document, selector))) {
    for (const event of ["pointerdown", "focus", "click"]) {
      link.addEventListener(event, () => update(link));
    }
  }
}

export function connectLanguageSwitch() {
  beforeFollowing(".language-switch", (link) => {
    const places = findAll(document, "article section > :is(section, figure, .exercise)[id]");
    const reached = places.filter((each) => each.getBoundingClientRect().top < innerHeight / 3);
    link.search = String(figureStates());
    link.hash = reached.pop()?.id ?? "";
  });
}
