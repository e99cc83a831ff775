/** Scores every passage against a query: BM25, with more for a title, a phrase and a definition. */
import { otherReadings, positionIn, readQuery, respellings, termsIn } from "./query.js";
import { wordsHolding } from "./spelling.js";
import { keysIn } from "./words.js";

/**
 * @typedef {import("./query.js").Reading} Reading
 * @typedef {{anchor: string, text: string, defines: string[]}} Passage
 * @typedef {{kind: string, title: string, section: string, names: string[], passages: Passage[]}} Place
 * @typedef {{address: string, title: string, places: Place[]}} Page
 * @typedef {(typeof entries)[number]} Entry
 * @typedef {{entry: Entry, score: number, reading: Reading}} Result
 */

/** @type {{pages: Page[], synonyms: import("./query.js").Synonyms[], spellings: string[][]}} */
const book = /** @type {any} */ (window).BOOK_INDEX;
/**
 * What it is worth to define the very words sought. A mere mention is worth about 1.
 * @type {Record<string, number>}
 */
const DEFINING = { definition: 10, term: 6, symbol: 6, section: 4, function: 1 };
const NAMED = 10; // as "Figure 4.2" is
const WITHHELD = ["solution", "hint", "code"];
const LOOKED_UP = ["term", "symbol", "function"];
const LEAST_COVERAGE = 0.4;
/** How much a word counts if the passage lacks it, but its headings or its neighbours have it. */
const [IN_HEADINGS, NEARBY] = [0.8, 0.55];
/** In a question, the glossary's words say what it is about, and "directly" is merely rare. */
const TECHNICAL = 1.6;
const AT_HOME = 1.5; // in the chapter that explains a term of the query
/**
 * Prose explains more than these do.
 * @type {Record<string, number>}
 */
const WORTH = { equation: 0.7, exercise: 0.6, figure: 0.8, citation: 0.6 };
const technicalWords = new Set(book.synonyms.flatMap(({ names }) => names.flatMap(keysIn)));

const entries = book.pages.flatMap((page) =>
  page.places.flatMap((place) => {
    const headings = new Set(keysIn(`${page.title} ${place.section}`));
    const nearby = new Set(place.passages.flatMap(({ text }) => keysIn(text)));
    return place.passages.map((passage, position) => ({
      page,
      place,
      headings,
      nearby,
      passage,
      isFirst: position === 0,
      isWithheld: WITHHELD.includes(place.kind),
      text: keysIn(passage.text),
      title: keysIn(place.title),
      defines: passage.defines.map(keysIn),
      names: position ? [] : place.names.map(keysIn),
    }));
  }),
);
const meanLength = entries.reduce((sum, { text }) => sum + text.length, 0) / entries.length;

/** @type {Map<string, Entry[]>} */
const entriesWith = new Map();
/** @type {Set<string>} */
const shownWords = new Set();
for (const entry of entries) {
  for (const key of new Set([...entry.text, ...entry.title, ...entry.names.flat()])) {
    if (!entriesWith.get(key)?.push(entry)) entriesWith.set(key, [entry]);
    if (!entry.isWithheld) shownWords.add(key);
  }
}

/**
 * 1 if one of `phrases` is just the words sought, and less if they are part of one.
 * @param {string[][]} phrases
 * @param {Reading} reading
 */
function closeness(phrases, reading) {
  const shares = phrases
    .filter((phrase) => positionIn(phrase, reading) >= 0)
    .map(({ length }) => (length === reading.length ? 1 : (0.7 * reading.length) / length));
  return Math.max(0, ...shares);
}

/**
 * @param {Entry} entry
 * @param {Reading} reading
 * @param {Reading} exact without the longer words that hold its own
 * @param {number[]} weights each word's share of the query, by its rarity
 * @param {boolean} asksWhy so that a definition is no answer
 */
function scoreOf(entry, reading, exact, weights, asksWhy) {
  const { text, title, place } = entry;
  let [score, coverage, context] = [0, 0, 0];
  reading.forEach((keys, k) => {
    const count = text.filter((key) => keys.includes(key)).length;
    const inTitle = [...title, ...entry.names.flat()].some((key) => keys.includes(key));
    const frequency = (2 * count) / (count + 0.6 + 0.4 * Math.max(1, text.length / meanLength));
    const forTitle = entry.isFirst ? 1.6 + reading.length / (title.length || 1) / 2 : 0.4;
    score += weights[k] * (frequency + (inTitle ? forTitle : 0));
    if (count || inTitle) coverage += weights[k];
    else if (keys.some((key) => entry.headings.has(key))) context += IN_HEADINGS * weights[k];
    else if (keys.some((key) => entry.nearby.has(key))) context += NEARBY * weights[k];
  });
  if (entry.isWithheld) return coverage > 0.999 ? score / 10 : 0;
  [score, coverage] = [score + context, coverage + context];
  if (coverage < LEAST_COVERAGE) return 0;
  const phrases = entry.isFirst ? [text, title] : [text];
  const pairs = reading.slice(1).map((keys, k) => [reading[k], keys]);
  const kept = pairs.filter((pair) => phrases.some((phrase) => positionIn(phrase, pair) >= 0));
  score += pairs.length ? kept.length / pairs.length : 0;
  if (!asksWhy) score += (DEFINING[place.kind] ?? 0) * closeness(entry.defines, exact);
  score *= WORTH[place.kind] ?? 1;
  const named = closeness(entry.names, exact);
  if (place.kind === "function") score = score / 2 + 2 * named;
  else if (named === 1) score += NAMED;
  if (asksWhy && LOOKED_UP.includes(place.kind)) score /= 2;
  return score * coverage ** 3;
}

/**
 * @param {Reading} exact
 * @param {number} trust
 * @param {boolean} asksWhy
 * @returns {Result[]}
 */
function resultsOf(exact, trust, asksWhy) {
  const reading = exact.map((keys) => [
    ...new Set(keys.flatMap((key) => wordsHolding(key, entriesWith))),
  ]);
  const matches = reading.map((keys) => keys.flatMap((key) => entriesWith.get(key) ?? []));
  const rarities = matches.map(({ length }, k) => {
    const isTechnical = exact[k].some((key) => technicalWords.has(key));
    return Math.log(1 + entries.length / (length + 1)) * (isTechnical ? TECHNICAL : 1);
  });
  const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
  const weights = rarities.map((rarity) => rarity / total);
  return [...new Set(matches.flat())].map((entry) => {
    return { entry, reading, score: trust * scoreOf(entry, reading, exact, weights, asksWhy) };
  });
}

/** @param {Reading} pair */
function isPhrase(pair) {
  return (entriesWith.get(pair[0][0]) ?? []).some(({ text }) => positionIn(text, pair) >= 0);
}

/**
 * @param {Reading} reading
 * @param {boolean} asksWhy
 */
function resultsByAnyName(reading, asksWhy) {
  const terms = termsIn(reading, book.synonyms);
  const others = otherReadings(reading, terms).map((other) => resultsOf(other, 0.7, asksWhy));
  const found = [resultsOf(reading, 1, asksWhy), ...others].flat().filter(({ score }) => score > 0);
  // A query that is one term and no more wants its definition, wherever that is.
  const homes = terms.filter(({ at, end }) => end - at < reading.length).map(({ home }) => home);
  for (const result of found)
    if (homes.includes(result.entry.page.address)) result.score *= AT_HOME;
  return found;
}

/**
 * The best passage of each place, the best first, and the words that the book does not have.
 * @param {string} query
 */
export function search(query) {
  const read = respellings(query, book.spellings).map((text) =>
    readQuery(text, shownWords, entriesWith, isPhrase),
  );
  // A spelling that the book has is not mixed with guesses at one that it lacks.
  const known = read.filter(({ absent, guessed }) => !absent.length && !guessed.length);
  const chosen = known.length ? known : read.slice(0, 1);
  const [{ absent, guessed }, asksWhy] = [chosen[0], /\bwhy\b|なぜ|どうして/i.test(query)];
  const found = chosen.flatMap(({ reading }) => resultsByAnyName(reading, asksWhy));
  /** @type {Map<Place, Result>} */
  const best = new Map();
  for (const result of found.sort((a, b) => b.score - a.score)) {
    if (!best.has(result.entry.place)) best.set(result.entry.place, result);
  }
  return { results: [...best.values()], absent, guessed };
}
