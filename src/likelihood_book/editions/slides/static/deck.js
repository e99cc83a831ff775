/** Starts reveal.js, and gets it on with the book's mathematics and live figures. */
import { findAll } from "../../../../helpers/figures/runtime/dom.js";
import { valuesIn } from "../../../../helpers/figures/runtime/links.js";
import { beforeFollowing } from "../../web/runtime/language.js";

const { Reveal, RevealNotes } = /** @type {any} */ (window);
const SCALES = [1, 0.93, 0.86, 0.8];
const FORWARD = ["PageDown", "ArrowRight", "ArrowDown"];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const QUERY = new URLSearchParams(location.search);
const IS_COPY = QUERY.has("receiver");

/**
 * Takes the largest type in which a block fits across its column, but never an illegible one.
 * @param {HTMLElement} block
 * @returns {boolean} Whether it fitted as it was.
 */
function fit(block) {
  const room = /** @type {HTMLElement} */ (block.parentElement).clientWidth + 1;
  for (const stacked of block.matches(".derivation") ? [false, true] : [false]) {
    block.classList.toggle("stacked", stacked);
    for (const scale of SCALES) {
      block.style.setProperty("--fit", String(scale));
      if (block.scrollWidth <= Math.min(room, block.clientWidth + 1)) {
        return scale === 1 && !stacked;
      }
    }
  }
  return false;
}

/** A frame takes larger type if it has room to spare, and no figure that could use it. */
function fitCurrentFrame() {
  const frame = Reveal.getCurrentSlide();
  const blocks = findAll(frame, ".fitted, table, pre");
  for (const roomy of frame.querySelector(".picture, img") ? [false] : [true, false]) {
    frame.classList.toggle("roomy", roomy);
    const shrunk = blocks.filter((block) => !fit(block));
    if (!shrunk.length && findAll(frame, ".column").every(hasRoomToSpare)) return;
  }
}

/** @param {HTMLElement} column */
function hasRoomToSpare(column) {
  const heights = findAll(column, ":scope > *").map((block) => block.offsetHeight + 24);
  const used = heights.reduce((sum, height) => sum + height, 0);
  return used < 0.92 * column.clientHeight && column.scrollWidth <= column.clientWidth;
}

/** The speaker view is given the notes without the deck's styles, and so needs plain MathML. */
function unstyleNotes() {
  for (const formula of findAll(document, ".notes .math")) {
    for (const bold of findAll(formula, "[mathvariant^=bold]")) {
      const slant = bold.getAttribute("mathvariant") === "bold" ? "normal" : "italic";
      bold.style.cssText = `font-weight:bold;font-style:${slant};text-transform:none`;
    }
    formula.replaceWith(...findAll(formula, "math"));
  }
}

/** A control keeps the arrows only for someone who came to it with Tab. */
function giveClickerItsKeys() {
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener(
    "keydown",
    (event) => {
      tabbed ||= event.key === "Tab";
      const control = /** @type {HTMLElement} */ (event.target);
      const turns = FORWARD.includes(event.key) || BACK.includes(event.key);
      if (!turns || !control.closest?.(".live-figure")) return;
      if (tabbed && event.key.startsWith("Arrow")) return;
      event.preventDefault();
      event.stopPropagation();
      control.blur();
      if (FORWARD.includes(event.key)) Reveal.next();
      else Reveal.prev();
    },
    true,
  );
  // A control that kept the focus after a touch would take the deck's other keys.
  addEventListener("pointerup", () => {
    setTimeout(() => findAll(document, ".figure-slide :focus")[0]?.blur());
  });
}

/**
 * The speaker view holds two copies of the deck. They and the room tell each other how every
 * figure stands and when it was moved, and the latest move wins.
 */
function keepFiguresInStep() {
  const figures = /** @type {any[]} */ (findAll(document, ".live-figure")).map((f) => f.liveFigure);
  const movedAt = figures.map(() => 0);
  const others = new Set(IS_COPY ? [parent.opener] : []);
  let following = false;

  function tell() {
    const states = figures.map(({ values, played }, k) => ({ values, played, at: movedAt[k] }));
    for (const other of others) other?.postMessage({ deck: location.pathname, states }, "*");
  }

  for (const [k, figure] of figures.entries()) {
    figure.watch([...figure.values.keys()], () => {
      if (!following) movedAt[k] = Math.max(Date.now(), movedAt[k] + 1);
      tell();
    });
  }
  addEventListener("message", ({ data, source }) => {
    if (data?.deck !== location.pathname) return;
    others.add(source);
    for (const [k, { values, played, at }] of data.states.entries()) {
      if (!(at > movedAt[k])) continue;
      movedAt[k] = at;
      following = true;
      figures[k].set(values.entries(), played);
      following = false;
    }
  });
  // A window that has just been opened or reloaded knows nothing of the others.
  setInterval(tell, 500);
}

/** The same frame opens in the other language, with its figures as they stand. */
function connectSwitch() {
  const figuresShown = () =>
    /** @type {any[]} */ (findAll(Reveal.getCurrentSlide(), ".live-figure"));
  beforeFollowing(".language-switch", (link) => {
    const { h, f = -1 } = Reveal.getIndices();
    const states = figuresShown().map((root) => [
      "shown",
      `${root.dataset.label}=${root.liveFigure.values.map(encodeURIComponent)}`,
    ]);
    link.search = String(new URLSearchParams(states));
    link.hash = f < 0 ? `/${h + 1}` : `/${h + 1}/1/${f}`;
  });
  // Under a name of its own, since a figure's label would move it in every frame that shows it.
  const states = QUERY.getAll("shown");
  for (const [k, root] of figuresShown().entries()) {
    root.liveFigure.set(valuesIn(root.liveFigure, root, states[k] ?? "")?.entries() ?? []);
  }
  if (states.length) history.replaceState(null, "", location.pathname + location.hash);
}

async function start() {
  document.body.classList.toggle("upcoming", IS_COPY && !QUERY.has("postMessageEvents"));
  if (IS_COPY) for (const link of findAll(document, ".language-switch")) link.remove();
  unstyleNotes();
  // A frame is fitted as it appears, which must not be before its formulas have their fonts.
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    controls: matchMedia("(pointer: coarse), (max-width: 44rem)").matches && !IS_COPY,
    controlsTutorial: false,
    hash: true,
    // An address gives the number in the footer, but the speaker view counts from 0.
    hashOneBasedIndex: !IS_COPY,
    navigationMode: "linear",
    transition: "none",
    scrollActivationWidth: null,
    // Without a default the speaker's clock keeps no pace.
    defaultTiming: document.querySelector(".notes") ? 60 : null,
    plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", fitCurrentFrame);
  fitCurrentFrame();
  giveClickerItsKeys();
  keepFiguresInStep();
  connectSwitch();
  document.body.classList.add("started");
}

start();
