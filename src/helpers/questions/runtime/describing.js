/** Shows how a typed answer is being read. Nothing here looks at the right answer. */
import { read } from "./reading.js";
import { evaluate } from "./values.js";
import { mathElement, typeset, written } from "./writing.js";

/**
 * @param {string} text
 * @param {import("./words.js").Question} question
 * @returns {(Node | string)[]}
 */
function describe(text, question) {
  if (!text.trim()) return [];
  const { trees, problem } = read(text, question);
  if (!trees.length) return [problem];
  const { symbols, units } = question;
  if (!symbols && /^-?[\d.]+$/.test(text.trim())) return [];
  return trees.flatMap((tree, k) => {
    const math = mathElement("math", typeset(tree, symbols ?? {}));
    math.setAttribute("displaystyle", "true");
    const [value] = evaluate(tree);
    const isWorked = !symbols && Number.isFinite(value) && String(value) !== written(tree);
    const worked = isWorked ? ` = ${Number(value.toPrecision(6))}` : "";
    const opening = k ? _` or ` : trees[1] ? _`Could mean ` : _`Read as `;
    return [opening, math, worked.replace("-", "−") + (units ? ` ${units[0]}` : "")];
  });
}

/**
 * @param {HTMLElement} reading
 * @param {string} text
 * @param {import("./words.js").Question} question
 */
export function showHowItIsRead(reading, text, question) {
  reading.replaceChildren(...describe(text, question));
  // A long formula scrolls, and then the keyboard must be able to reach it.
  if (reading.scrollWidth > reading.clientWidth) reading.tabIndex = 0;
  else reading.removeAttribute("tabindex");
}
