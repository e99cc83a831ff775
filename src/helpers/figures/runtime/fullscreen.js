/** Full screen; or the whole window, where the browser has no full screen or refuses it. */
import { find, make } from "./dom.js";

/**
 * @param {HTMLElement} root
 * @param {HTMLElement} button
 */
export function connectFullScreen(root, button) {
  const dialog = make("dialog", { className: "figure-dialog" });
  dialog.setAttribute("aria-label", `${find(root, ".figure-heading").textContent}`);

  // Keeps the figure's place, so that the page behind it stays where it is.
  const gap = make("div", {});

  /** @param {boolean} filling */
  function show(filling) {
    root.classList.toggle("full-screen", filling);
    button.textContent = filling ? _`Leave full screen` : _`Full screen`;
    if (!filling) gap.remove();
  }

  async function enter() {
    gap.style.height = getComputedStyle(root).height;
    root.after(gap);
    show(true);
    try {
      await root.requestFullscreen();
    } catch {
      // In a modal dialog it escapes any transformed or clipped ancestor.
      root.replaceWith(dialog);
      dialog.append(root);
      dialog.showModal();
      button.focus({ preventScroll: true });
    }
  }

  function leave() {
    if (document.fullscreenElement === root) document.exitFullscreen();
    if (!dialog.contains(root)) return;
    dialog.close();
    dialog.replaceWith(root);
    show(false);
    button.focus({ preventScroll: true });
  }

  const filling = () => root.classList.contains("full-screen");
  button.addEventListener("click", () => (filling() ? leave() : enter()));
  root.addEventListener("fullscreenchange", () => show(document.fullscreenElement === root));
  dialog.addEventListener("cancel", leave);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && filling()) leave();
  });
}
