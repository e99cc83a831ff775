/** An exercise's answer box: it shows how the answer is being read, and judges it on submit. */
import { showHowItIsRead } from "./describing.js";
import { judge } from "./judge.js";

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
    showHowItIsRead(reading, input.value, question);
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
