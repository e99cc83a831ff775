/** One result as elements: a link to the passage, where it is, and the words around the match. */
import { make } from "../../../../helpers/figures/runtime/dom.js";
import { JAPANESE, wordsIn } from "./words.js";

const SNIPPET_LENGTH = 240;
const LONGEST_LEAD_IN = 130;
/** @type {Record<string, string>} */
const NOT_QUOTED = {
  solution: _`The words are in this solution, which the link opens.`,
  hint: _`The words are in this hint, which the link opens.`,
  code: _`The words are in a piece of code.`,
};

/** @param {string} text */
export function withLanguage(text) {
  const parts = text.split(new RegExp(`(${JAPANESE.source})`, "u"));
  return parts.map((part, k) => (k % 2 ? make("span", { lang: "ja" }, part) : part));
}

/**
 * @param {string} text
 * @param {string[]} keys
 */
function marked(text, keys) {
  const parts = [];
  let done = 0;
  for (const { key, start, end } of wordsIn(text)) {
    if (!keys.includes(key)) continue;
    parts.push(...withLanguage(text.slice(done, start)));
    parts.push(make("mark", {}, ...withLanguage(text.slice(start, end))));
    done = end;
  }
  return [...parts, ...withLanguage(text.slice(done))];
}

/**
 * The first place past `from` at which the text can be cut.
 * @param {string} text
 * @param {number} from
 */
function afterPause(text, from) {
  return from + text.slice(from).search(/[ 、。]|$/) + 1;
}

/**
 * The part of `text` that has the most of `keys` close together, from the start of a sentence.
 * @param {string} text
 * @param {string[]} keys
 */
function snippet(text, keys) {
  const width = /[、。]/.test(text) ? 2 : 1; // of a character
  if (width * text.length <= SNIPPET_LENGTH) return text;
  const hits = wordsIn(text).filter(({ key }) => keys.includes(key));
  const counts = hits.map(({ start }) => {
    const near = hits.filter((hit) => hit.start >= start && hit.start < start + 60 / width);
    return new Set(near.map(({ key }) => key)).size;
  });
  const hit = hits[counts.indexOf(Math.max(...counts))]?.start ?? 0;
  const opening = text.slice(0, hit).match(/^.*(?:[.?!] |[。？] ?)/)?.[0].length ?? 0;
  const isNear = width * (hit - opening) <= LONGEST_LEAD_IN;
  const start = isNear ? opening : Math.min(hit, afterPause(text, hit - 80 / width));
  const cut = afterPause(text, start + SNIPPET_LENGTH / width);
  const ending = text.slice(start, cut).trimEnd() + (cut < text.length ? " …" : "");
  return start === opening ? ending : `… ${ending}`;
}

/** @param {import("./ranking.js").Result} result */
export function resultItem({ entry: { page, place, passage }, reading }) {
  const keys = reading.flat();
  // A heading has no text of its own, so what follows it is quoted.
  const text = passage.text || (place.passages[1]?.text ?? "");
  const quoted =
    place.kind in NOT_QUOTED ? [NOT_QUOTED[place.kind]] : marked(snippet(text, keys), keys);
  const where = [page.title, place.section].filter((name) => name && name !== place.title);
  return make(
    "li",
    { className: `found-${place.kind}` },
    make("a", { href: `${page.address}#${passage.anchor}` }, ...marked(place.title, keys)),
    make("p", { className: "where" }, ...withLanguage(where.join(" › "))),
    make("p", { className: "context" }, ...quoted),
  );
}
