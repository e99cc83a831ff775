/** Finds the book's own words for what was typed. */
import { JAPANESE, keysIn } from "./words.js";

/**
 * @typedef {{has(key: string): boolean, keys(): Iterable<string>}} Vocabulary
 */

/**
 * The fewest letters to add, drop, change or swap to turn one word into the other.
 * @param {string} a
 * @param {string} b
 */
function editDistance(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const changed = rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swapped = isSwap ? rows[i - 2][j - 2] + 1 : changed;
      row.push(Math.min(changed, swapped, row[j - 1] + 1, rows[i - 1][j] + 1));
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/**
 * @param {string[]} keys
 * @param {(key: string) => number} distance
 * @param {number} most
 */
function nearest(keys, distance, most) {
  const distances = keys.map(distance);
  const least = Math.min(most, ...distances);
  return keys.filter((_, k) => distances[k] <= least);
}

/**
 * Japanese has no spaces, so names are compared by the pairs of characters that they share.
 * @param {string} typed
 * @param {string} key
 */
function unlikeness(typed, key) {
  const pairs = [...typed].slice(1).map((_, k) => typed.slice(k, k + 2));
  const shared = pairs.filter((pair) => key.includes(pair)).length;
  const likeness = (2 * shared) / (typed.length + key.length - 2);
  return key.includes(typed) || typed.includes(key) ? (1 - likeness) / 2 : 1 - likeness;
}

/**
 * The words that `typed` begins, or else those that are spelt most like it.
 * @param {string} typed
 * @param {Vocabulary} vocabulary
 */
export function wordsLike(typed, vocabulary) {
  const keys = [...vocabulary.keys()];
  if (JAPANESE.test(typed)) {
    const japanese = keys.filter((key) => key.length > 1 && JAPANESE.test(key));
    return nearest(japanese, (key) => unlikeness(typed, key), 0.6);
  }
  if (typed.length < 3 || /\d/.test(typed)) return [];
  const longer = keys.filter((key) => key.startsWith(typed));
  if (longer.length || typed.length < 4) return longer;
  const most = typed.length < 8 ? 1 : 2;
  const similar = keys.filter((key) => Math.abs(key.length - typed.length) <= most);
  return nearest(similar, (key) => editDistance(typed, key), most);
}

/**
 * The word, and for Japanese every longer one that holds it: 尤度 is found in 対数尤度.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 */
export function wordsHolding(word, vocabulary) {
  return JAPANESE.test(word) ? [...vocabulary.keys()].filter((key) => key.includes(word)) : [word];
}

/**
 * "crossentropy" or 尤度曲面 as two words, if the book has both.
 * @param {string} typed
 * @param {Vocabulary} vocabulary
 */
export function twoWordsIn(typed, vocabulary) {
  const shortest = JAPANESE.test(typed) ? 2 : 3;
  for (let cut = shortest; cut <= typed.length - shortest; cut++) {
    const halves = [...keysIn(typed.slice(0, cut)), ...keysIn(typed.slice(cut))];
    if (halves.length === 2 && halves.every((key) => vocabulary.has(key))) return halves;
  }
  return [];
}
