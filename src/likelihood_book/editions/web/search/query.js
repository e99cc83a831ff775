/** The ways to read a query: in the book's spelling, and with the glossary's other names. */
import { twoWordsIn, wordsHolding, wordsLike } from "./spelling.js";
import { HIRAGANA, JAPANESE, keysIn, tidy, wordsIn } from "./words.js";

/**
 * @typedef {import("./spelling.js").Vocabulary} Vocabulary
 * @typedef {string[][]} Reading for each word of a query, the keys that count as that word
 * @typedef {{names: string[], foreign: string[], home: string}} Synonyms
 * @typedef {{at: number, end: number, others: string[], home: string}} Mention
 */

const MOST_READINGS = 24;
const MOST_SPELLINGS = 6;

/**
 * Where `phrase` has the words of `reading` side by side, or -1.
 * @param {string[]} phrase
 * @param {Reading} reading
 */
export function positionIn(phrase, reading) {
  return phrase.findIndex((_, at) => reading.every((keys, k) => keys.includes(phrase[at + k])));
}

/**
 * The query, and what it becomes with other spellings of its words.
 * @param {string} query
 * @param {string[][]} spellings
 */
export function respellings(query, spellings) {
  let made = [tidy(query)];
  for (const row of spellings) {
    made = made.flatMap((text) => {
      const [typed] = row.filter((word) => text.includes(word)).sort((a, b) => b.length - a.length);
      return typed ? [text, ...row.map((other) => text.replace(typed, other))] : [text];
    });
    made = [...new Set(made)].slice(0, MOST_SPELLINGS);
  }
  return made;
}

/**
 * @param {string} query as `respellings` leaves it
 * @param {Vocabulary} shown the words of the passages that a result may quote
 * @param {Vocabulary} all
 * @param {(pair: Reading) => boolean} isPhrase whether the book has these words side by side
 * @returns {{reading: Reading, absent: string[], guessed: string[]}}
 */
export function readQuery(query, shown, all, isPhrase) {
  const words = wordsIn(query).map((each) => ({
    ...each,
    typed: query.slice(each.start, each.end),
  }));
  /** @type {ReturnType<typeof readQuery>} */
  const result = { reading: [], absent: [], guessed: [] };
  for (let k = 0; k < words.length; k++) {
    const { key, typed } = words[k];
    const joined = keysIn(typed + (words[k + 1]?.typed ?? ""));
    const canJoin = k + 1 < words.length && joined.length === 1 && shown.has(joined[0]);
    // "logistic regression" stays two words, although the book also has LogisticRegression.
    if (canJoin && !isPhrase([[key], [words[k + 1].key]])) {
      result.reading.push(joined); // "y hat", "semi-definite"
      k++;
    } else if (shown.has(key)) {
      result.reading.push([key]);
    } else if (HIRAGANA.test(typed) && words.length > 1 && !wordsHolding(key, all).length) {
      // It is the grammar of a question.
    } else if (JAPANESE.test(key) && wordsHolding(key, all).length) {
      result.reading.push([key, ...wordsLike(key, shown).filter((word) => word.includes(key))]);
    } else if (all.has(key)) {
      result.reading.push([key, ...wordsLike(key, shown).filter((word) => word.startsWith(key))]);
    } else {
      const halves = twoWordsIn(typed, shown).map((half) => [half]);
      const similar = wordsLike(key, shown);
      if (halves.length) result.reading.push(...halves);
      else if (!similar.length) result.absent.push(typed);
      else {
        result.reading.push(similar);
        if (!similar.some((word) => word.includes(key))) result.guessed.push(typed);
      }
    }
  }
  return result;
}

/**
 * Where the reading has the glossary's terms, their other names, and the pages that explain them.
 * @param {Reading} reading
 * @param {Synonyms[]} glossary
 * @returns {Mention[]}
 */
export function termsIn(reading, glossary) {
  const mentions = glossary.flatMap(({ names, foreign, home }) =>
    [...names, ...foreign].flatMap((name) => {
      const keys = keysIn(name);
      const at = reading.findIndex((_, at) =>
        keys.every((key, k) => reading[at + k]?.includes(key)),
      );
      const others = names.filter((other) => other !== name);
      return keys.length && at >= 0 ? [{ at, end: at + keys.length, others, home }] : [];
    }),
  );
  // 正則化 is not a term of its own in L2正則化.
  return mentions.filter(({ at, end }) => {
    return !mentions.some((m) => m.at <= at && m.end >= end && m.end - m.at > end - at);
  });
}

/**
 * The readings with each term put in its other names.
 * @param {Reading} reading
 * @param {Mention[]} terms
 * @returns {Reading[]}
 */
export function otherReadings(reading, terms) {
  // From the right, so that a replacement moves nothing that is still to be replaced.
  const made = [{ words: reading, untouched: reading.length }];
  for (const { at, end, others } of [...terms].sort((a, b) => b.at - a.at)) {
    for (const { words } of made.filter(({ untouched }) => end <= untouched)) {
      for (const other of others) {
        const name = keysIn(other).map((key) => [key]);
        made.push({ words: [...words.slice(0, at), ...name, ...words.slice(end)], untouched: at });
      }
    }
    made.splice(MOST_READINGS);
  }
  return made.slice(1).map(({ words }) => words);
}
