/** The answer form: it keeps a draft, says what remains, and saves and opens the answer file. */
import {
  answerFile,
  answersIn,
  byId,
  explain,
  FIELDS,
  partOf,
  SHEET,
  textFor,
  typedAnswers,
} from "./fields.js";

/** @typedef {import("./fields.js").Field} Field */

const DRAFT = `likelihood-book-answers:${SHEET.week}:${SHEET.identifier}`;
/** Safari ends a conversion before it sends the Enter that did so, and only this code tells. */
const INPUT_METHOD = 229;

let hasDraft = true;
/** The answers as they were last saved or opened, if they have been. */
let inFile = "";

/**
 * A screen reader would repeat a message that was written again.
 * @param {string} id
 * @param {string} message
 */
function say(id, message) {
  if (byId(id).textContent !== message) byId(id).textContent = message;
}

/** @param {(storage: Storage) => void} action A browser may refuse storage, or have no room. */
function withStorage(action) {
  try {
    action(localStorage);
    hasDraft = true;
  } catch {
    hasDraft = false;
  }
  const kept = _`This browser keeps a draft as you type. A draft is not handed in.`;
  const lost = _`This browser cannot keep a draft, so save your answers before you close the page.`;
  say("draft", hasDraft ? kept : lost);
  byId("draft").classList.toggle("notice", !hasDraft);
}

/**
 * @param {string} heading
 * @param {Field[]} fields
 */
function linksTo(heading, fields) {
  const paragraph = document.createElement("p");
  paragraph.append(heading);
  for (const field of fields) {
    const part = partOf(field);
    const link = document.createElement("a");
    link.href = `#${field.id}`;
    link.textContent = field.name === "box" ? part : _`${part} in words`;
    paragraph.append(" ", link);
  }
  return fields.length ? [paragraph] : [];
}

const blankFields = () => FIELDS.filter(({ value }) => !value.trim());
const isUnsaved = () => JSON.stringify(typedAnswers()) !== (inFile || "{}");

function showWhatRemains() {
  const unclear = FIELDS.filter((field) => field.classList.contains("unclear"));
  const lists = [
    ...linksTo(_`Still blank:`, blankFields()),
    ...linksTo(_`Too long, unreadable or open to two readings:`, unclear),
  ];
  byId("remaining").replaceChildren(...(lists.length ? lists : [_`Nothing is blank.`]));
  if (inFile && isUnsaved()) say("outcome", _`Your answers have changed, so save them again.`);
}

/** @param {import("./fields.js").Answers} answers */
function fillIn(answers) {
  for (const field of FIELDS) {
    field.value = textFor(answers, field);
    explain(field);
  }
  showWhatRemains();
}

function keepDraft() {
  withStorage((storage) => storage.setItem(DRAFT, answerFile()));
}

function restoreDraft() {
  withStorage((storage) => {
    const answers = answersIn(storage.getItem(DRAFT) ?? "");
    if (typeof answers !== "string") fillIn(answers);
  });
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answerFile()], { type: "application/json" }));
  link.download = SHEET.file;
  link.click();
  inFile = JSON.stringify(typedAnswers());
  const [name, blank, all] = [SHEET.file, blankFields().length, FIELDS.length];
  const advice = _`Find “${name}” among your downloads, and hand it in. If there are several, take the newest.`;
  const warning = blank ? _`Blank answers: ${blank} of ${all}.` : "";
  say("outcome", `${advice} ${warning}`);
}

/** @param {File} file */
async function openSaved(file) {
  const answers = answersIn(file.size > SHEET.mostBytes ? "" : await file.text());
  if (typeof answers === "string") return say("outcome", answers);
  const replaces = FIELDS.some((field) => field.value && field.value !== textFor(answers, field));
  if (replaces && !confirm(_`Replace what you have typed with the answers in that file?`)) return;
  fillIn(answers);
  keepDraft();
  inFile = JSON.stringify(typedAnswers());
  const name = file.name;
  say("outcome", _`Opened “${name}”.`);
}

/**
 * @param {Field} field
 * @param {number} place
 */
function watch(field, place) {
  field.addEventListener("input", () => {
    keepDraft();
    explain(field);
    showWhatRemains();
  });
  // The reading is spoken once the box is left, and not at every key.
  field.addEventListener("change", () => {
    byId("spoken").replaceChildren(...byId(`about-${field.id}`).cloneNode(true).childNodes);
  });
  field.onkeydown = ({ key, isComposing, keyCode }) => {
    if (field.name !== "box" || key !== "Enter" || isComposing || keyCode === INPUT_METHOD) return;
    (FIELDS[place + 1] ?? byId("save")).focus();
    return false;
  };
}

function start() {
  const chooser = /** @type {HTMLInputElement} */ (byId("file"));
  FIELDS.forEach(watch);
  byId("save").addEventListener("click", save);
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    if (chooser.files?.[0]) await openSaved(chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  // The form may be open twice, and neither copy may undo the other's work.
  addEventListener("storage", ({ key }) => key === DRAFT && restoreDraft());
  addEventListener("beforeunload", (event) => !hasDraft && isUnsaved() && event.preventDefault());
  showWhatRemains();
  restoreDraft();
  byId("sheet").removeAttribute("disabled");
}

// The grammar learns its functions at the end of the script.
addEventListener("DOMContentLoaded", start);
