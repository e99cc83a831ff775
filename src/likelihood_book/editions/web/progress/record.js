/** A reader's work, by label, in the browser's storage. docs/site.md gives the format. */

/**
 * @typedef {object} Work
 * @property {string[]} [typed] What stands in each of an exercise's boxes.
 * @property {boolean[]} [checked] Whether each of those was checked.
 * @property {boolean} [done]
 * @property {number} [choice] The option guessed, from 0.
 * @property {boolean} [seen] Whether the guess's answer has been shown.
 *
 * @typedef {Map<string, Work>} WorkByLabel
 */

const FORMAT = "likelihood-book-progress";
const VERSION = 1;
const { dataset, lang } = document.documentElement;
export const ROOT = new URL(dataset.content_root ?? "", location.href);
const [language] = lang.split("-");
const isTranslation = language !== "en" && ROOT.pathname.endsWith(`/${language}/`);
/** Copies of the book on one origin share its storage. A translation is a folder of its copy. */
const COPY = new URL(isTranslation ? ".." : "", ROOT).pathname;
const KEY = `${FORMAT}:${COPY}`;

/** This page's work, once the browser has refused to keep it. @type {WorkByLabel | null} */
let unsaved = null;

/**
 * @param {unknown} list
 * @param {string} type
 */
function isListOf(list, type) {
  return list === undefined || (Array.isArray(list) && list.every((item) => typeof item === type));
}

/** @param {any} work */
function isWork(work) {
  if (typeof work !== "object" || work === null || Array.isArray(work)) return false;
  const { typed, checked, done = false, seen = false, choice = 0 } = work;
  const hasLists = isListOf(typed, "string") && isListOf(checked, "boolean");
  return hasLists && isListOf([done, seen], "boolean") && Number.isInteger(choice) && choice >= 0;
}

/**
 * Throws a RangeError for a later version, and an Error for anything else that it cannot read.
 * @param {string} text
 * @returns {WorkByLabel}
 */
export function parseRecord(text) {
  let record;
  try {
    record = JSON.parse(text);
  } catch {
    throw new Error(_`It is cut short, or is not a file of work from this book.`);
  }
  if (record?.format !== FORMAT) throw new Error(_`It is not a file of work from this book.`);
  if (record.version > VERSION) throw new RangeError(_`It comes from a later edition of the book.`);
  if (record.version !== VERSION || !isWork(record.work)) throw new Error(_`It is damaged.`);
  const entries = Object.entries(record.work);
  const label = entries.find(([, work]) => !isWork(work))?.[0].slice(0, 60);
  if (label !== undefined) throw new Error(_`Its entry for ${label} is damaged.`);
  return new Map(entries);
}

/** @param {WorkByLabel} work */
export function recordText(work) {
  return JSON.stringify({ format: FORMAT, version: VERSION, work: Object.fromEntries(work) });
}

/**
 * Read afresh each time, since another tab may have written.
 * @returns {WorkByLabel}
 */
export function allWork() {
  if (unsaved) return unsaved;
  try {
    return storedWork();
  } catch {
    // Storage is blocked, or holds a later edition's record, which must not be overwritten.
    unsaved = new Map();
    return unsaved;
  }
}

function storedWork() {
  // Version 0.2 kept one record for the whole origin. It stays, since other copies start from it too.
  const text = localStorage.getItem(KEY) ?? localStorage.getItem(FORMAT);
  try {
    return text === null ? new Map() : parseRecord(text);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    localStorage.setItem(`${FORMAT}-damaged:${COPY}`, text ?? "");
    localStorage.setItem(KEY, recordText(new Map()));
    return new Map();
  }
}

/**
 * The work of the other copies, by folder. One of them may be this copy before it was moved.
 * @returns {[string, WorkByLabel][]}
 */
export function workElsewhere() {
  const keys = isBeingSaved() ? Object.keys(localStorage) : [];
  return keys.flatMap((key) => {
    if (key === KEY || !key.startsWith(`${FORMAT}:`)) return [];
    try {
      return [[decodeURI(key.slice(FORMAT.length + 1)), parseRecord(localStorage[key])]];
    } catch {
      return []; // It is that copy's to deal with.
    }
  });
}

export function isBeingSaved() {
  allWork();
  return unsaved === null;
}

/** @param {WorkByLabel} work */
export function replaceWork(work) {
  try {
    if (unsaved) unsaved = work;
    else localStorage.setItem(KEY, recordText(work));
  } catch {
    unsaved = work;
  }
  document.dispatchEvent(new Event("workchange"));
}

/**
 * @param {string} label
 * @param {Work} work
 */
export function keepWork(label, work) {
  replaceWork(allWork().set(label, work));
}

/** @param {Work} work */
const isFinished = ({ done, seen, choice }) => done || (seen && choice !== undefined);

/**
 * Finished work wins, and then ours. The other fills what the winner has left blank.
 * @param {Work} ours
 * @param {Work} theirs
 * @returns {Work}
 */
function merged(ours, theirs) {
  const [first, second] = isFinished(theirs) && !isFinished(ours) ? [theirs, ours] : [ours, theirs];
  const work = { ...second, ...first };
  if (!first.typed || !second.typed) return work;
  const length = Math.max(first.typed.length, second.typed.length);
  const sources = Array.from({ length }, (_, k) => (first.typed?.[k]?.trim() ? first : second));
  const typed = sources.map((source, k) => source.typed?.[k] ?? "");
  return { ...work, typed, checked: sources.map((source, k) => source.checked?.[k] ?? false) };
}

/**
 * This copy's work, with more added.
 * @param {WorkByLabel} incoming
 */
export function workWith(incoming) {
  const work = new Map(allWork());
  for (const [label, theirs] of incoming) work.set(label, merged(work.get(label) ?? {}, theirs));
  return work;
}
