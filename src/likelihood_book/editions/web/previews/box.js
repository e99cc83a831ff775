/** The box that shows a link's target: what goes in it, and where it stands. */
import { findAll, make } from "../../../../helpers/figures/runtime/dom.js";

const ROOT = new URL(document.documentElement.dataset.content_root ?? "", location.href);
const MARGIN = 8;
const NARROWEST = 480;

/**
 * The HTML of a link's target, or "" if it cannot be had.
 * @param {HTMLAnchorElement} link
 * @returns {Promise<string>}
 */
export function load({ pathname, hash }) {
  const page = pathname.slice(ROOT.pathname.length).replace(/\.html$/, "");
  const script = make("script", { src: `${ROOT}_static/previews/${page}/${hash.slice(1)}.js` });
  return new Promise((resolve) => {
    script.onload = script.onerror = () => {
      script.remove();
      resolve(/** @type {any} */ (script).preview ?? "");
    };
    document.head.append(script);
  });
}

/**
 * @param {HTMLAnchorElement} link
 * @param {string} html cut from one of the book's own pages
 */
export function makeBox(link, html) {
  const { content } = make("template", { innerHTML: html });
  for (const name of ["href", "src"]) {
    for (const part of findAll(content, `a[${name}], img[${name}]`)) {
      part.setAttribute(name, new URL(part.getAttribute(name) ?? "", link.href).href);
    }
  }
  const box = make(
    "div",
    { className: "preview", tabIndex: -1 },
    make("div", { id: "preview-content", tabIndex: 0 }, content),
    make(
      "p",
      { className: "preview-tools" },
      make("a", { href: link.href }, _`Go there`),
      make("button", { type: "button" }, _`Close`),
    ),
  );
  box.setAttribute("role", "dialog");
  const name = link.textContent;
  box.setAttribute("aria-label", _`Preview of ${name}`);
  return box;
}

/**
 * Below the link or above it. A box too tall for either goes beside it, if there is room.
 * @param {HTMLElement} box
 * @param {HTMLAnchorElement} link
 */
export function place(box, link) {
  const { top, bottom, left, right } = link.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  const { style } = box;
  style.maxWidth = style.maxHeight = "";
  const below = innerHeight - bottom;
  const needed = box.offsetHeight + 2 * MARGIN;
  const aside = Math.max(left, clientWidth - right) - 2 * MARGIN;
  if (needed > Math.max(below, top) && aside >= NARROWEST) {
    style.maxWidth = `${aside}px`;
    const isLeft = left > clientWidth - right;
    style.left = `${isLeft ? left - MARGIN - box.offsetWidth : right + MARGIN}px`;
    style.top = `${(innerHeight - box.offsetHeight) / 2}px`;
    return;
  }
  const isBelow = needed <= below || below >= top;
  const farthest = clientWidth - box.offsetWidth - MARGIN;
  style.left = `${Math.max(MARGIN, Math.min(left - 40, farthest))}px`;
  style.maxHeight = `${(isBelow ? below : top) - 2 * MARGIN}px`;
  style.top = `${isBelow ? bottom + MARGIN : top - MARGIN - box.offsetHeight}px`;
}
