/** Runs the search page: reads `?q=`, and searches again as the reader types. */
import { search } from "./ranking.js";
import { resultItem, withLanguage } from "./results.js";

const LONGEST_QUERY = 200;
const AT_A_TIME = 15;
const ADVICE = _`Type a term, a symbol, an abbreviation, a Japanese name, or a number such as Figure 2.1.`;

const [form, status, list, more] = ["form", "status", "results", "more"].map(
  (name) => /** @type {HTMLElement} */ (document.getElementById(`search-${name}`)),
);
const box = /** @type {HTMLInputElement} */ (form.querySelector("input"));
/** @type {import("./ranking.js").Result[]} */
let unshown = [];
let timer = 0;

function showMore(count = AT_A_TIME) {
  const items = unshown.splice(0, count).map(resultItem);
  list.append(...items);
  more.hidden = !unshown.length;
  return items;
}

/** @param {ReturnType<typeof search>} found */
function summary({ results: { length }, absent, guessed }) {
  const [missing, similar] = [absent, guessed].map((words) =>
    words.map((word) => _`“${word}”`).join(_` or `),
  );
  const count = length === 1 ? _`1 result.` : _`${length} results.`;
  return [
    missing && _`The book does not have ${missing}.`,
    similar && _`Showing words that are like ${similar}.`,
    length ? count : _`Nothing found. ${ADVICE}`,
  ].join(" ");
}

function showResults(count = AT_A_TIME) {
  const query = box.value.trim();
  const found = query && query.length <= LONGEST_QUERY ? search(query) : null;
  const refusal = query ? _`A search can have at most ${LONGEST_QUERY} characters.` : ADVICE;
  status.replaceChildren(...withLanguage(found ? summary(found).trim() : refusal));
  unshown = found?.results ?? [];
  list.replaceChildren();
  showMore(count);
}

function searchAgain() {
  clearTimeout(timer);
  showResults();
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
}

/**
 * After Back, a browser can return to the reader's place only if as many results are there.
 * @param {HTMLAnchorElement | null} link
 */
function rememberPlace(link) {
  const links = [...list.querySelectorAll("a")];
  history.replaceState({ shown: links.length, focused: link ? links.indexOf(link) : -1 }, "");
}

function start() {
  const asked = new URLSearchParams(location.search).get("q") ?? "";
  if (box.value && box.value !== asked) return searchAgain(); // typed before this script arrived
  box.value = asked;
  if (!box.value && document.activeElement === document.body) box.focus();
  showResults(history.state?.shown);
  list.querySelectorAll("a")[history.state?.focused]?.focus({ preventScroll: true });
}

/** @param {Event} event */
function searchSoon(event) {
  clearTimeout(timer);
  if (!(/** @type {InputEvent} */ (event).isComposing)) timer = setTimeout(searchAgain, 250);
}

box.addEventListener("input", searchSoon);
box.addEventListener("compositionend", searchSoon);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  searchAgain();
});
more.addEventListener("click", () => {
  const link = showMore()[0].querySelector("a");
  link?.focus();
  rememberPlace(link);
});
list.addEventListener("click", (event) => {
  rememberPlace(/** @type {Element} */ (event.target).closest("a"));
});
start();
