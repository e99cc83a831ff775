/** The buttons under a figure. */
import { find, findAll } from "./dom.js";
import { connectFullScreen } from "./fullscreen.js";
import { embedCode, linkTo, markedState, valuesIn } from "./links.js";
import { savePicture } from "./saving.js";

/**
 * @param {import("./figure.js").LiveFigure} figure
 * @param {HTMLElement} root
 */
export function connectTools(figure, root) {
  const field = /** @type {HTMLInputElement} */ (find(root, ".figure-link"));
  const notice = find(root, ".figure-notice");
  const starts = figure.spec.controls.map((control) => control.start);
  const home = valuesIn(figure, root, markedState(root)) ?? starts;

  /**
   * @param {string} what
   * @param {string} text
   */
  async function copy(what, text) {
    const local = location.protocol === "file:" ? _` It opens only on this computer.` : "";
    field.value = text;
    try {
      await navigator.clipboard.writeText(text);
      field.hidden = true;
      notice.textContent = _`Copied the ${what}.${local}`;
    } catch {
      field.hidden = false;
      field.select();
      notice.textContent = _`The browser will not copy the ${what}, so copy it from here.${local}`;
    }
  }

  const actions = {
    reset() {
      for (const playing of findAll(root, ".figure-play[aria-pressed=true]")) playing.click();
      figure.set(home.entries());
    },
    link: () => copy(_`link`, linkTo(figure, root)),
    embed: () => copy(_`embed code`, embedCode(figure, root)),
    svg: () => savePicture(figure, root, "svg"),
    png: () => savePicture(figure, root, "png"),
  };
  for (const [tool, action] of Object.entries(actions)) {
    find(root, `[data-tool=${tool}]`).addEventListener("click", action);
  }
  connectFullScreen(root, find(root, "[data-tool=full-screen]"));
  // What was copied is no longer this state.
  figure.watch([...figure.values.keys()], () => {
    if (!notice.textContent) return;
    notice.textContent = "";
    field.hidden = true;
  });
  figure.set(home.entries());
}
