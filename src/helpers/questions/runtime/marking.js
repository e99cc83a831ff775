/** What the `mark` command asks of the judge. */
import { judge } from "./judge.js";
import { read } from "./reading.js";
import { evaluate } from "./values.js";
import { written } from "./writing.js";

/**
 * The verdict, with how the text was read, and whether it is the question's likely mistake.
 * @param {string} text
 * @param {import("./words.js").Question} question
 */
export function mark(text, question) {
  const why = "<why>"; // the judge says this of the mistake, and of nothing else
  const { correct, message } = judge(text, { ...question, why });
  const { trees } = read(text, question);
  const readings = trees.slice(0, correct ? 1 : undefined).map((tree) => {
    const value = question.symbols ? Number.NaN : evaluate(tree)[0];
    const isWorked = Number.isFinite(value) && String(value) !== written(tree);
    return written(tree) + (isWorked ? ` = ${Number(value.toPrecision(6))}` : "");
  });
  return { correct, message, readings, isTheMistake: correct === false && message.includes(why) };
}
