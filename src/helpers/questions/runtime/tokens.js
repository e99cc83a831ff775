/** From what people type, paste or write in TeX, to numerals, names and signs. */
import { isNumeral, Unread, WORDS } from "./words.js";

/** @typedef {{text: string, kind: "leaf" | "function" | "sign", spaced: boolean}} Token */
/** @typedef {(doubt: number) => boolean} Choose Whether to take this doubt the second way. */

/** The kinds of doubt, one bit each. */
export const DOUBT = {
  comma: 1,
  decimal: 2,
  gap: 4,
  slash: 8,
  power: 16,
  argument: 32,
  name: 64,
  percent: 128,
};

/** @type {[RegExp, string][]} In this order. */
const REWRITES = [
  [/ハ\u309aーセント/g, "%"],
  [/[‐-―−ー]/g, "-"],
  [/\*\*/g, "^"],
  [/×\s*$/, " times"],
  [/[×✕·⋅∙•∗・]|\\cdot|\\times/g, "*"],
  [/[÷⁄∕]|\\div/g, "/"],
  [/≈|←|:=|\\approx|≒|^\s*[~〜約]/g, "="],
  [/。/g, "."],
  [/、/g, ","],
  [/「/g, "["],
  [/」/g, "]"],
  [/\u0305/g, "\u0304"],
  [/√/g, " sqrt "],
  [/∛/g, " cbrt "],
  [/per ?cent|\\%/g, "%"],
  [/(np|numpy|math|sp|sympy|scipy|special)\.(?=[a-z])/gi, ""],
  [/\$|\\[()[\]]|\\(left|right|[bB]ig+[lr]?)\b/g, ""],
  [/\{,\}/g, ","],
  [/\\[lr]?vert/g, "|"],
  [/\\(?:mathrm|text|operatorname)\{([^{}]*)\}/g, "$1"],
  [/\\var|\\wide|\\[dt](?=frac)/g, "\\"],
  [/\\overline/g, "\\bar"],
  [/\\(hat|bar|tilde)\s*(?:\{\\?(\p{L}+)([^{}]*)\}|\\(\p{L}+)|(\p{L}))/gu, " $2$4$5$1$3"],
  [/\\frac\s*(\d)(\d)/g, "\\frac{$1}{$2}"],
  [/_\{\\?([\p{L}\d]+),?([\p{L}\d]*)\}|_\\/gu, "_$1$2"],
  [/\\[,;:!]?|\s/g, " "],
  [/(log(?!(1p|2|10) *\()|ln|sqrt|exp)(?=\d)/g, "$1 "],
  [/^ +|[ .]+$| +(?= )/g, ""],
];

/** @param {string} text */
export function plain(text) {
  const start = text
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[⁰-ⁿ¹²³ʰ-ʸˡ-ˣᵃ-ᵛᶻ]+/g, "^($&)")
    .replace(/[₀-₉]+/g, "_$&")
    .replace(/(\d+) ?([¼-¾⅐-⅞])/g, "($1+$2)")
    .replace(/[¼-¾⅐-⅞]/g, "($&)")
    .replace(/\b(ln|log|exp|sqrt)\b/gi, (name) => name.toLowerCase())
    .normalize("NFKD");
  return REWRITES.reduce((soFar, [from, to]) => soFar.replace(from, to), start);
}

/**
 * Digits with commas among them, as one numeral.
 * @param {string} digits
 * @param {Choose} choose
 */
function withoutCommas(digits, choose) {
  const thousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const decimal = /^\d+,\d+$/.test(digits);
  if (thousands && !(decimal && choose(DOUBT.decimal))) return digits.replaceAll(",", "");
  if (decimal) return digits.replace(",", ".");
  throw new Unread(_`The commas in ${digits} are unclear. Write 1234.5, say.`);
}

/**
 * The ways, at most two, to cut a word into the fewest names: yz is y and z.
 * @param {string} word
 * @param {Map<string, string>} names
 */
function cuts(word, names) {
  /** @type {string[][][]} For each beginning of the word. */
  const best = [[[]]];
  for (let end = 1; end <= word.length; end++) {
    /** @type {string[][]} */
    const found = [];
    for (let start = Math.max(0, end - 40); start < end; start++) {
      const piece = word.slice(start, end);
      if (!best[start][0] || /^_|_$/.test(piece)) continue;
      const name = piece.replaceAll("_", "");
      if (names.has(name)) found.push(...best[start].map((cut) => [...cut, name]));
    }
    found.sort((a, b) => a.length - b.length);
    best[end] = found.filter((cut, k) => k < 2 && cut.length === found[0].length);
  }
  return best[word.length];
}

/** @param {string} word Not Greek letters, since Σ is no σ. */
const inSmallLetters = (word) => word.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/**
 * The names in small letters, but for those that only their case tells apart, as Phi and phi.
 * @param {Map<string, string>} names
 */
function inAnyCase(names) {
  /** @type {Map<string, string>} */
  const found = new Map();
  for (const [spelling, name] of names) {
    const small = inSmallLetters(spelling);
    found.set(small, (found.get(small) ?? name) === name ? name : "");
  }
  return new Map([...found].filter(([, name]) => name));
}

/**
 * @param {string} text As `plain` leaves it.
 * @param {import("./words.js").Question} question
 * @param {Choose} choose
 */
export function tokenise(text, { symbols, spellings = {}, units }, choose) {
  const names = new Map([...WORDS, ...Object.entries(spellings)]);
  let joined = text
    .replace(/(^|[^\w.^])([1-9]\d{0,2}(?: \d{3})+)(?!\d)/g, (_, before, digits) => {
      return before + digits.replaceAll(" ", "");
    })
    .replace(/(\d) ([eE][+-]?\d)/g, (all, a, b) => (choose(DOUBT.gap) ? a + b : all));
  if (!symbols) joined = joined.replace(/(\d) ?[xX] ?(?=10 ?\^)/g, "$1*");
  if (/\d,\d/.test(text) && choose(DOUBT.comma)) {
    joined = joined.replace(/[\d.]*\d(,\d[\d.]*)+/g, (digits) => withoutCommas(digits, choose));
  }
  /** @type {Token[]} */
  const tokens = [];
  const unknown = new Set();
  const pattern = /( *)((?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d+))?|(\p{L}[\p{L}\p{M}\w]*)|[<>]=|\S)/gu;
  for (const [, space, text, exponent, word] of joined.matchAll(pattern)) {
    const spaced = space !== "";
    const last = tokens.at(-1);
    if (word) {
      const isExact = cuts(word, names).length > 0;
      const known = isExact ? names : inAnyCase(names);
      const [first, second] = cuts(isExact ? word : inSmallLetters(word), known);
      if (!first) unknown.add(word.normalize());
      for (const [k, piece] of (second && choose(DOUBT.name) ? second : (first ?? [])).entries()) {
        const name = known.get(piece) ?? "";
        const isLeaf = name[0] === "#" || Object.hasOwn(symbols ?? {}, name);
        tokens.push({ text: name, kind: isLeaf ? "leaf" : "function", spaced: spaced && !k });
      }
    } else if (!/\d/.test(text)) {
      tokens.push({ text, kind: "sign", spaced });
    } else if (Math.abs(Number(exponent)) > 400) {
      throw new Unread(_`${text} is too large or too small.`);
    } else if (last?.kind !== "leaf" || !isNumeral(last.text) || unknown.size) {
      tokens.push({ text, kind: "leaf", spaced });
    } else if (symbols && spaced && !choose(DOUBT.gap)) {
      tokens.push({ text, kind: "leaf", spaced });
    } else if (symbols && spaced && Number(last.text + text)) {
      last.text += text;
    } else {
      const before = last.text;
      throw new Unread(_`Put +, -, * or / between ${before} and ${text}.`);
    }
  }
  if (unknown.size) {
    const refused = [...unknown].sort().join(", ");
    const [allowed, unit] = [Object.keys(symbols ?? {}).join(", "), units?.[0]];
    if (symbols) throw new Unread(_`The formula may use ${allowed}, but not ${refused}.`);
    if (unit) throw new Unread(_`Write one number in ${unit}, without ${refused}.`);
    throw new Unread(_`Write one number, without ${refused}.`);
  }
  return tokens;
}
