/** Each chapter's progress in the contents, and the buttons that export, import and clear it. */
import { findAll, make } from "../../../../helpers/figures/runtime/dom.js";
import {
  allWork,
  isBeingSaved,
  parseRecord,
  ROOT,
  recordText,
  replaceWork,
  workElsewhere,
  workWith,
} from "./record.js";

const LARGEST_FILE = 1_000_000; // bytes
const NOT_SAVED = _`This browser is not keeping your work. Export it before you leave the page.`;
const SEVEN_DAYS = _`This browser may delete your work after seven days away from the book.`;
/** Safari does so, and every browser on an iPhone is built on it. */
const IS_SAFARI = /AppleWebKit(?!.*Chrome\/)/.test(navigator.userAgent);

const riskOfLoss = () => (isBeingSaved() ? (IS_SAFARI ? SEVEN_DAYS : "") : NOT_SAVED);

function exportWork() {
  const file = new Blob([recordText(allWork())], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: "my-work.json" }).click();
}

/**
 * Where the browser cannot be trusted with it, offers a copy of the work.
 * @param {Element} task One that the reader has just finished, and may stop at.
 */
export function offerCopy(task) {
  const risk = riskOfLoss();
  if (!risk || task.nextElementSibling?.matches(".work-offer")) return;
  const button = make("button", { type: "button", onclick: exportWork }, _`Export a copy`);
  task.after(make("p", { className: "work-offer" }, make("span", {}, risk), button));
}

/** @param {HTMLElement} menu */
export function showProgress(menu) {
  /** @type {Record<string, string[]>} */
  const tasks = /** @type {any} */ (window).BOOK_TASKS;
  const links = /** @type {HTMLAnchorElement[]} */ (findAll(menu, "a.reference"));
  const work = allWork();
  for (const old of findAll(menu, ".progress")) old.remove();
  for (const [page, labels] of Object.entries(tasks)) {
    const done = labels.filter((label) => work.get(label)?.done).length;
    const link = links.find(({ pathname }) => pathname === new URL(page, ROOT).pathname);
    if (done === 0 || !link) continue;
    const bar = make("progress", { max: labels.length, value: done, ariaHidden: "true" });
    const count = labels.length;
    link.append(make("span", { className: "progress" }, bar, " ", _`${done} of ${count} done`));
  }
}

/**
 * @param {HTMLElement} menu
 * @param {() => void} restore Shows the stored work on this page.
 */
export function addWorkTools(menu, restore) {
  const notice = make("p", { className: "work-notice" }, riskOfLoss());
  notice.setAttribute("role", "status");
  const chooser = make("input", { type: "file", accept: ".json", hidden: true });

  /**
   * @param {import("./record.js").WorkByLabel} work
   * @param {string} place
   */
  function addWork(work, place) {
    replaceWork(workWith(work));
    restore();
    notice.textContent = _`Added the work in ${place}.`;
  }

  async function importWork() {
    const file = chooser.files?.[0];
    if (!file) return;
    try {
      if (file.size > LARGEST_FILE)
        throw new Error(_`It is over 1 MB, so it is not a file of work.`);
      addWork(parseRecord(await file.text()), file.name);
    } catch (error) {
      const [name, cause] = [file.name, /** @type {Error} */ (error).message];
      notice.textContent = _`Could not import ${name}. ${cause}`;
    }
    chooser.value = "";
  }

  function clearWork() {
    if (!confirm(_`Clear all your answers, guesses and challenges, in every chapter?`)) return;
    replaceWork(new Map());
    restore();
    notice.textContent = _`Your work is cleared.`;
  }

  function warnIfUnsaved() {
    if (!isBeingSaved()) notice.textContent = NOT_SAVED;
  }

  const buttons = [
    make("button", { type: "button", onclick: exportWork }, _`Export`),
    make("button", { type: "button", onclick: () => chooser.click() }, _`Import`),
    make("button", { type: "button", onclick: clearWork }, _`Clear`),
  ];
  chooser.addEventListener("change", importWork);
  document.addEventListener("workchange", warnIfUnsaved);
  const title = make("p", { className: "caption" }, _`Your work`);
  menu.append(title, make("div", { className: "work-tools" }, ...buttons, chooser), notice);
  for (const [folder, work] of workElsewhere()) {
    if (workWith(work).size === allWork().size) continue;
    const onclick = () => addWork(work, folder);
    const button = make(
      "button",
      { type: "button", onclick },
      _`Import from the copy in ${folder}`,
    );
    notice.before(make("div", { className: "work-tools" }, button));
  }
}
