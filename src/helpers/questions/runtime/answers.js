/** An exercise's answer box: it shows how the answer is being read, and judges it on submit. */
import { judge } from "./judge.js";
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

/** @param {HTMLFormElement} form A `<form class="answer-box">`. */
export function mountAnswerBox(form) {
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const reading = /** @type {HTMLElement} */ (form.querySelector(".answer-reading"));
  const result = /** @type {HTMLElement} */ (form.querySelector(".answer-result"));
  const question = JSON.parse(form.dataset.question ?? "");

  function showReading() {
    delete form.dataset.correct;
    result.textContent = "";
    reading.replaceChildren(...describe(input.value, question));
    // A long formula scrolls, and then the keyboard must be able to reach it.
    if (reading.scrollWidth > reading.clientWidth) reading.tabIndex = 0;
    else reading.removeAttribute("tabindex");
  }

  /** @param {Event} event */
  function showVerdict(event) {
    event.preventDefault();
    showReading();
    const { correct, message } = judge(input.value, question);
    if (correct !== undefined) form.dataset.correct = String(correct);
    if (reading.textContent === message) reading.textContent = "";
    result.textContent = `${correct ? "✓" : correct === false ? "✗" : "○"} ${message}`;
  }

  form.addEventListener("submit", showVerdict);
  input.addEventListener("input", showReading);
  // Without this script the button would only reload the page, so it starts disabled.
  button.disabled = false;
}
