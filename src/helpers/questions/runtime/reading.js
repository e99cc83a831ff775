/** Every way in which a typed answer can be read. Nothing here looks at the right answer. */
import { parse } from "./grammar.js";
import { areEqual, isName, sidesOf } from "./sides.js";
import { DOUBT, plain, tokenise } from "./tokens.js";
import { evaluate } from "./values.js";
import { Unread } from "./words.js";
import { written } from "./writing.js";

/** @typedef {import("./words.js").Question} Question */
/** @typedef {import("./words.js").Tree} Tree */

/**
 * @typedef {object} Reading
 * @property {Tree[]} trees None if the text cannot be read.
 * @property {string} problem What to say unless there is exactly one.
 * @property {string} [usual] The first of several, if that is how the book or Python would read it.
 */

const LONGEST = 500;
const MOST_TRIES = 32;
const NO_CONVENTION = DOUBT.argument | DOUBT.name | DOUBT.percent;
/** What may follow a number that has no unit. The book's logarithms are natural. */
const PURE_NUMBER = _`nats nat times x -fold fold`.split(" ");

/**
 * @param {string} text
 * @param {Question} question
 * @returns {Reading}
 */
export function read(text, question) {
  if (text.length > LONGEST) {
    return { trees: [], problem: _`It is too long: the limit is ${LONGEST} characters.` };
  }
  const sides = sidesOf(plain(text));
  const readings = sides.map((side) => readSide(side, question));
  const [answer] = readings.splice(-1);
  // J(1) is a name, but sqrt(2) is working.
  const isWorked = !question.symbols && readings[0]?.trees[0]?.[1];
  if (readings.length && isName(sides[0]) && !isWorked) readings.shift();
  else if (readings[0]?.trees.length === 0) {
    return { trees: [], problem: _`Write the answer alone, or after its name and =.` };
  }
  // Working that cannot be read, as in w = Sxy/Sxx = 0.45, is passed over.
  const differs = (/** @type {Reading} */ { trees }) =>
    trees.length && !trees.some((a) => answer.trees.some((b) => areEqual(a, b, question)));
  if (!answer.trees.length || !readings.some(differs)) return answer;
  return { trees: [], problem: _`The two sides of = are not equal. Write the one that you mean.` };
}

/**
 * @param {string} text
 * @param {Question} question
 * @returns {Reading}
 */
function readSide(text, question) {
  const bare = withoutUnit(text, question.units ?? (question.symbols ? [] : PURE_NUMBER));
  /** @type {Map<string, Tree>} */
  const found = new Map();
  // Each try is the set of doubts that it takes the second way. Meeting a doubt adds a try.
  const tries = new Set([0]);
  let [problem, parted, count] = ["", 0, 0];
  for (const doubts of tries) {
    if (found.size > 2 || count++ === MOST_TRIES) break;
    try {
      const tree = readOneWay(bare, question, doubts, (doubt) => {
        tries.add(doubts | doubt);
        return (doubts & doubt) > 0;
      });
      const meaning = question.symbols ? written(tree) : evaluate(tree)[0].toPrecision(12);
      if (found.has(meaning)) continue;
      found.set(meaning, tree);
      parted |= doubts;
    } catch (error) {
      if (!(error instanceof Unread)) throw error;
      problem = error.message;
    }
  }
  if (found.size > 1 && !question.symbols) found.delete("NaN"); // ln(0,45) is no logarithm of 0
  const trees = [...found.values()];
  if (trees.length < 2) return { trees, problem };
  const texts = trees.map(written);
  const readings = texts.join(_` or `);
  problem = _`That could mean ${readings}. Which do you mean? Type it that way.`;
  return { trees, problem, usual: parted & NO_CONVENTION ? undefined : texts[0] };
}

/**
 * @param {string} text
 * @param {string[]} units
 */
function withoutUnit(text, units) {
  const short = text.replace(/(nats?|bits?)( per |\/)[a-z]+$/i, "$1");
  const rests = units.map(plain).flatMap((unit) => {
    const [rest, end] = [short.slice(0, -unit.length), short.slice(-unit.length)];
    // A word may have a capital, but Mg is no mg.
    const isThere = end === unit || (unit.length > 2 && end.toLowerCase() === unit);
    return unit !== "%" && isThere && /[\d )}.]$/.test(rest) ? [rest.trim()] : [];
  });
  return rests.sort((a, b) => a.length - b.length)[0] ?? text;
}

/**
 * @param {string} text
 * @param {Question} question
 * @param {number} doubts
 * @param {import("./tokens.js").Choose} choose
 * @returns {Tree}
 */
function readOneWay(text, question, doubts, choose) {
  /** @param {string} part */
  const treeOf = (part) =>
    parse(tokenise(part, question, choose), choose, (doubts & DOUBT.comma) > 0);
  const unit = question.units?.[0];
  if (!text.includes("%")) return treeOf(text);
  if (unit && unit !== "%") throw new Unread(_`Write one number in ${unit}, without %.`);
  // A last % may belong to the whole, as in 90/2%, or to the last number, as in 1 - 55%.
  if (/^[^%]*%$/.test(text) && !choose(DOUBT.percent)) {
    const whole = treeOf(text.slice(0, -1));
    return unit ? whole : ["/", whole, ["100"]];
  }
  return unit ? ["*", treeOf(text), ["100"]] : treeOf(text);
}
