/** The verdict on a typed answer. `formula.py` judges a formula alike, to 30 digits. */
import { read } from "./reading.js";
import { evaluate } from "./values.js";

/** @typedef {import("./words.js").Question} Question */
/** @typedef {import("./words.js").Tree} Tree */
/** @typedef {{correct?: boolean, message: string}} Verdict `correct` is absent if it is not marked. */

const AGREEMENT = 1e-9;
const NEAR_MISS = 10; // tolerances
const RIGHT = { correct: true, message: _`Correct.` };
const IMPRECISE = { message: _`Too many digits cancel for this to be checked. Simplify it.` };

/**
 * @param {string} text
 * @param {Question} question
 * @returns {Verdict}
 */
export function judge(text, question) {
  if (["", "..."].includes(text.trim())) return { message: _`You have not answered yet.` };
  const { trees, problem, usual } = read(text, question);
  const verdict = trees[0] && (question.symbols ? judgeFormula : judgeNumber)(trees[0], question);
  if (trees.length === 1) return verdict;
  if (usual && verdict.correct) return { correct: true, message: _`Correct, read as ${usual}.` };
  return { message: problem };
}

/** @param {string} reason */
const wrong = (reason) => ({ correct: false, message: reason });

/**
 * @param {Tree} tree
 * @param {Question} question
 * @returns {Verdict}
 */
function judgeNumber(tree, { answer, mistake, why, tolerances: [tolerance, leeway] = [] }) {
  const [value, error] = evaluate(tree);
  if (!Number.isFinite(value)) return { message: _`That has no real value, or is too large.` };
  const distance = Math.abs(value - Number(answer));
  // A correctly rounded answer can lie exactly one tolerance away, and rounding may push it over.
  if (distance <= tolerance * (1 + AGREEMENT) + error) {
    return error > Math.max(tolerance / 10, AGREEMENT * Math.abs(Number(answer)))
      ? IMPRECISE
      : RIGHT;
  }
  if (why && Math.abs(value - Number(mistake)) <= leeway + error) return wrong(_`Not yet. ${why}`);
  if (distance > NEAR_MISS * tolerance) return wrong(_`Not yet. Try again.`);
  return wrong(_`Close, but not close enough. Check your method, and round only at the end.`);
}

/**
 * @param {Tree} tree
 * @param {Question} question
 * @returns {Verdict}
 */
function judgeFormula(tree, question) {
  const { answer, mistake, why } = question;
  const verdict = compare(tree, answer, question);
  const isTheMistake = why && verdict.correct === false && compare(tree, mistake, question).correct;
  return isTheMistake ? wrong(_`Not yet. ${why}`) : verdict;
}

/**
 * A formula is wrong only if it is further out than rounding could explain.
 * @param {Tree} tree
 * @param {string} key
 * @param {Question} question
 * @returns {Verdict}
 */
function compare(tree, key, question) {
  const names = Object.keys(question.symbols ?? {});
  const [target] = read(key, question).trees;
  const rows = (question.points ?? [])
    .map((values) => {
      const point = new Map(names.map((name, k) => [name, values[k]]));
      return { point, wanted: evaluate(target, point, AGREEMENT) };
    })
    .filter(({ wanted }) => key !== question.mistake || Number.isFinite(wanted[0]));
  const scale = question.scale || 1;
  /** @type {Verdict} */
  let verdict = rows.length ? RIGHT : IMPRECISE;
  for (const { point, wanted } of rows) {
    const [value, error] = evaluate(tree, point, AGREEMENT);
    const where = [...point].map((pair) => pair.join(" = ")).join(", ");
    const gap = Math.abs(value - wanted[0]) - AGREEMENT * Math.abs(wanted[0]);
    const slack = error + wanted[1];
    if (!Number.isFinite(value)) {
      if (verdict.correct)
        verdict = { message: _`Your formula has no finite real value at ${where}.` };
    } else if (gap > slack) {
      const shown = Number(value.toPrecision(6));
      return wrong(_`Not yet: your formula gives ${shown} at ${where}, which is wrong.`);
    } else if (!(gap <= AGREEMENT * scale && slack <= 1e-6 * scale)) {
      verdict = IMPRECISE;
    }
  }
  return verdict;
}
