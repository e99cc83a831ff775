/** Turns text into the keys that are compared, in the same way for the book and for a query. */

/** @typedef {{key: string, start: number, end: number}} Word */

/** @type {Record<string, string>} */
const SYMBOLS = /** @type {any} */ (window).BOOK_INDEX.symbols;
/** @type {Record<string, string>} */
const ACCENTS = { "\u0302": "hat", "\u0304": "bar", "\u0303": "tilde" };
export const JAPANESE = /[\u3005\u3040-\u30ff\u3400-\u9fff]+/u;
/** Japanese has no spaces, so a word is a run of one script. A query may be any part of one. */
export const HIRAGANA = /[ぁ-ゖ][ぁ-ゖー]+/u;
const RUNS = [HIRAGANA.source, "[ァ-ヺ][ァ-ヺー]*", "[\\u3005\\u3400-\\u9fff]+"];
const GRAMMAR =
  "から|です|ます|でしょう|する|して|なぜ|どう|こと|いう|ある|なる|って|ついて|[のはをがにとでもかなやへ]";
const ONLY_GRAMMAR = new RegExp(`^(?:${GRAMMAR})+$`, "u");
const MARKS = "\\p{Mn}*[0-9₀-₉]*";
const WORD = new RegExp(
  [
    ...RUNS,
    `[${Object.keys(SYMBOLS).join("")}]${MARKS}`,
    "(?:[A-Z]|\\d+)(?:\\.\\d+)+",
    `[A-Za-zÀ-ÖØ-öø-ɏ]+${MARKS}(?:['’]s\\b)?`,
    "\\d+",
  ].join("|"),
  "giu",
);
const SMALL_WORDS = new Set(
  `a an and are as at be by can do does for from how if in is it its me my of on or our should
  that the this to vs versus was we what when where which why with would you`.split(/\s+/),
);
/**
 * Gentler than Porter's stemmer, which takes "definition" for "definite".
 * @type {[RegExp, string][]}
 */
const ENDINGS = [
  [/([iy])z(?=e|ing|at)/, "$1s"],
  [/our(?=s?$)/, "or"],
  [/ies$/, "y"],
  [/(tr|nd)ices$/, "$1ix"],
  [/ima$/, "imum"],
  [/([^aisu])s$/, "$1"],
  [/isation$/, "is"],
  [/(...at)(?:ion|or)$/, "$1"],
  [/(.....)ity$/, "$1"],
  [/(...)(?:ing|ed|e)$/, "$1"],
  [/([^ls])\1$/, "$1"],
];

/** @param {string} kana */
function asKatakana(kana) {
  return String.fromCharCode(kana.charCodeAt(0) + 0x60);
}

/** @param {string} word */
function keyOf(word) {
  // パラメーター is also written パラメータ.
  if (JAPANESE.test(word)) return word.replace(/[ぁ-ゖ]/g, asKatakana).replace(/(...)ー$/, "$1");
  const characters = [...word.normalize("NFD")];
  const isSymbol = characters.filter((c) => /\p{L}/u.test(c)).length <= 1;
  const spelt = characters.map((c) => SYMBOLS[c] ?? (isSymbol ? ACCENTS[c] : null) ?? c).join("");
  const plain = spelt
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}|['’]s$/gu, "");
  if (plain.length <= 3 || /\d/.test(plain)) return plain;
  return ENDINGS.reduce((stem, [ending, change]) => stem.replace(ending, change), plain);
}

/** @type {Map<string, string>} */
const knownKeys = new Map();

/**
 * @param {string} text
 * @returns {Word[]}
 */
export function wordsIn(text) {
  return [...text.matchAll(WORD)]
    .filter(([word]) => !SMALL_WORDS.has(word.toLowerCase()) && !ONLY_GRAMMAR.test(word))
    .map(({ 0: word, index }) => {
      const key = knownKeys.get(word) ?? keyOf(word);
      knownKeys.set(word, key);
      return { key, start: index, end: index + word.length };
    });
}

/** @param {string} text */
export function keysIn(text) {
  return wordsIn(text).map(({ key }) => key);
}

/**
 * A query without its LaTeX, its full-width letters, or the words that only frame a question.
 * @param {string} query
 */
export function tidy(query) {
  return query
    .replace(/[\uff00-\uffef]+/g, (wide) => wide.normalize("NFKC"))
    .replace(/\\(?:math[a-z]+|boldsymbol|text|var)/g, "")
    .replace(/\\(hat|bar|tilde)[\s{\\]*([a-z]+)/gi, "$2$1")
    .replace(/^\s*(?:define|(?:definition|meaning) of)\s+(?=\S)/i, "")
    .replace(/^\s*what does (.+) (?:mean|stand for)\W*$/i, "$1")
    .replace(/\b(?:difference|relation(?:ship)?|connection) between\b/gi, "")
    .replace(/\beqn?\b/gi, "equation")
    .replace(/\bi\b(?= [a-z]{2})/gi, "")
    .replace(/(.)(?:(?:とは|って)何|の(?:意味|定義|違い))[ぁ-ゖ]*[?。\s]*$/u, "$1")
    .normalize("NFC");
}
