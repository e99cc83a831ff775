/** The form's boxes and spaces for words, and the answer file that holds what is in them. */
import { showHowItIsRead } from "../../../../../helpers/questions/runtime/describing.js";
import { read } from "../../../../../helpers/questions/runtime/reading.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field Its name is "box" or "words". */
/** @typedef {Record<string, Record<string, string>>} Answers By part, and then by that name. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** What `form.py` says of this student's sheet. */
export const SHEET = JSON.parse(byId("sheet").dataset.sheet ?? "");
export const FIELDS = /** @type {Field[]} */ ([...document.querySelectorAll("[data-part]")]);

/** @param {Field} field */
export const partOf = (field) => field.dataset.part ?? "";

/**
 * With no points at which to compare the sides of an =, a formula's last side is what is read.
 * @param {Field} box
 */
function questionOf(box) {
  const question = JSON.parse(box.dataset.question ?? "");
  return question.symbols ? { ...question, points: [] } : question;
}

/**
 * Says under the field how it is being read.
 * @param {Field} field
 */
export function explain(field) {
  const [about, limit] = [byId(`about-${field.id}`), SHEET.longestWords];
  let isUnclear = [...field.value].length > limit;
  if (field.name === "box") {
    showHowItIsRead(about, field.value, questionOf(field));
    isUnclear =
      field.value.trim() !== "" && read(field.value, questionOf(field)).trees.length !== 1;
  } else {
    about.textContent = isUnclear ? _`It is too long: the limit is ${limit} characters.` : "";
  }
  field.classList.toggle("unclear", isUnclear);
}

/** @returns {Answers} */
export function typedAnswers() {
  /** @type {Answers} */
  const answers = {};
  for (const field of FIELDS.filter(({ value }) => value)) {
    answers[partOf(field)] = { ...answers[partOf(field)], [field.name]: field.value };
  }
  return answers;
}

/**
 * @param {Answers} answers
 * @param {Field} field
 */
export const textFor = (answers, field) => String(answers[partOf(field)]?.[field.name] ?? "");

/** As `marking/answer_file.py` reads it. The draft is the same. */
export function answerFile() {
  const { format, week, identifier } = SHEET;
  const saved = new Date().toISOString();
  return JSON.stringify({ format, week, identifier, saved, answers: typedAnswers() }, null, 1);
}

/**
 * @param {string} text Of an answer file.
 * @returns {Answers | string} Its answers, or why they do not belong here.
 */
export function answersIn(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    file = null;
  }
  if (file?.format !== SHEET.format || !(file.answers instanceof Object)) {
    return _`That is not an answer file that this page can open.`;
  }
  if (file.week !== SHEET.week) return _`That file holds answers to other homework.`;
  if (file.identifier !== SHEET.identifier) return _`That file holds another student’s answers.`;
  return file.answers;
}
