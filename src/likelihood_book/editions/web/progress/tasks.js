/** Saves what a reader does on this page. Each `connect` returns the function that restores it. */
import { findAll, make } from "../../../../helpers/figures/runtime/dom.js";
import { offerCopy } from "./menu.js";
import { allWork, keepWork, replaceWork, workWith } from "./record.js";

/** A unit in another language's script. What was right there cannot be read here, and stays done. */
const FOREIGN_UNIT = /(?!\p{Script=Latin})\p{L}\s*$/u;

/** @param {HTMLElement} exercise */
export function connectExercise(exercise) {
  const forms = /** @type {HTMLFormElement[]} */ (findAll(exercise, "form.answer-box"));
  if (forms.length === 0) return connectUnchecked(exercise);
  const inputs = forms.map((form) => /** @type {HTMLInputElement} */ (form.querySelector("input")));
  let checked = forms.map(() => false);
  let restoring = false;
  const isDone = () => forms.every((form) => form.dataset.correct === "true");

  /** @param {Event} event Heard here after the box itself has dealt with it. */
  function save(event) {
    if (restoring) return;
    checked[forms.findIndex((form) => form.contains(/** @type {Node} */ (event.target)))] =
      event.type === "submit";
    const done = isDone();
    keepWork(exercise.id, { typed: inputs.map((input) => input.value), checked, done });
    if (done) offerCopy(exercise);
  }
  exercise.addEventListener("input", save);
  exercise.addEventListener("submit", save);
  const early = inputs.map((input) => input.value); // typed before this script arrived
  if (early.some(Boolean)) replaceWork(workWith(new Map([[exercise.id, { typed: early }]])));

  // The verdict is reached again, and not stored, so it is never that of an older edition.
  return () => {
    const work = allWork().get(exercise.id) ?? {};
    checked = forms.map((_, k) => work.checked?.[k] ?? false);
    restoring = true;
    for (const [k, input] of inputs.entries()) {
      const typed = work.typed?.[k] ?? "";
      if (!typed && !input.value) continue;
      input.value = typed;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      if (checked[k]) forms[k].requestSubmit();
    }
    restoring = false;
    const done = forms.every((form, k) => {
      const isForeign = checked[k] && !form.dataset.correct && FOREIGN_UNIT.test(inputs[k].value);
      return isForeign ? work.done : form.dataset.correct === "true";
    });
    if (done !== (work.done ?? false)) keepWork(exercise.id, { ...work, done });
  };
}

/** @param {HTMLElement} exercise One that the site cannot check, so the reader ticks it. */
function connectUnchecked(exercise) {
  const box = make("input", { type: "checkbox" });
  exercise.append(make("label", { className: "mark-done" }, box, " ", _`I have done this one`));
  box.addEventListener("change", () => {
    keepWork(exercise.id, { done: box.checked });
    if (box.checked) offerCopy(exercise);
  });
  return () => {
    box.checked = allWork().get(exercise.id)?.done ?? false;
  };
}

/** @param {HTMLElement} challenge */
export function connectChallenge(challenge) {
  const figure = challenge.closest("figure") ?? challenge;
  const position = findAll(figure, ".figure-challenge").indexOf(challenge);
  const label = position > 0 ? `${figure.id}:${position + 1}` : figure.id;
  const verdict = findAll(challenge, "span")[0];
  // It stands in for the figure's "Not yet", which is only about where the sliders are now.
  challenge.append(make("b", { className: "solved-before" }, _`✓ Solved before`));

  function show() {
    for (const part of [challenge, findAll(figure, ".figure-status")[position]]) {
      part?.classList.toggle("was-solved", !!allWork().get(label)?.done);
    }
  }

  new MutationObserver(() => {
    if (!verdict.matches(".solved") || challenge.matches(".was-solved")) return;
    keepWork(label, { done: true });
    show();
    offerCopy(figure);
  }).observe(verdict, { attributeFilter: ["class"] });
  return show;
}

/**
 * @param {HTMLElement} options
 * @param {number} position Among the page's guesses.
 */
export function connectGuess(options, position) {
  const page = location.pathname.replace(/^.*\/|\.html$/g, "") || "index";
  const label = `guess-${page}-${position + 1}`;
  const answer = /** @type {HTMLDetailsElement} */ (findAll(document, ".guess-answer")[position]);
  const verdict = make("p", { className: "guess-verdict" });
  answer.querySelector("summary")?.after(verdict);
  const [title] = findAll(options.parentElement ?? options, ".admonition-title");
  const invitation = title.textContent;
  options.setAttribute("role", "radiogroup");
  options.setAttribute("aria-label", _`Your guess`);
  const radios = findAll(options, ":scope > li").map((item, choice) => {
    const radio = make("input", { type: "radio", name: label });
    item.setAttribute("role", "presentation");
    item.replaceChildren(make("label", {}, radio, ...(item.firstElementChild?.childNodes ?? [])));
    radio.addEventListener("change", () => {
      keepWork(label, { choice });
      show();
    });
    return radio;
  });

  function show() {
    const { choice = -1, seen = false } = allWork().get(label) ?? {};
    for (const [k, radio] of radios.entries()) {
      radio.checked = k === choice;
      radio.disabled = seen;
    }
    title.textContent = seen ? _`You have seen the answer` : invitation;
    if (!seen) answer.open = false; // the work has been cleared
    const isRight = choice === Number(answer.dataset.right);
    const letter = String.fromCharCode(65 + choice);
    verdict.textContent = isRight
      ? _`✓ You guessed ${letter}, and you were right.`
      : _`You guessed ${letter}. The answer is:`;
    verdict.hidden = !radios[choice];
  }

  function closeGuessing() {
    if (!answer.open) return;
    keepWork(label, { ...allWork().get(label), seen: true });
    show();
  }
  answer.addEventListener("toggle", closeGuessing);
  closeGuessing(); // it may have been opened before this script arrived
  return show;
}
