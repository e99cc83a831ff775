/** Leaves to an input method the keys that it uses: Enter ends a conversion, and submits nothing. */

/** Safari ends the conversion before it sends the key, and then only this code tells. */
const TAKEN_BY_INPUT_METHOD = 229;

export function spareInputMethods() {
  addEventListener(
    "keydown",
    (event) => {
      if (!event.isComposing && event.keyCode !== TAKEN_BY_INPUT_METHOD) return;
      event.stopPropagation();
      if (event.key === "Enter") event.preventDefault();
    },
    { capture: true },
  );
}
