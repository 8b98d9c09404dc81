// The keyboard's shortcuts, and which keys are left to the control that has the focus.
//
// Someone who tabs to a button expects the space bar to press it, and expects the arrows to move a
// slider. Someone who has clicked a control expects those keys to go on playing and panning.

/** @param {Record<string, () => void>} actions By the name of each key. */
export function watchKeys(actions) {
  let wasFocusedByPointer = false;
  addEventListener("pointerdown", () => {
    wasFocusedByPointer = true;
  });
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Tab") wasFocusedByPointer = false;
    const act = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;

    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const isWanted =
      (event.key === " " && focused?.matches("button, select")) ||
      (event.key.startsWith("Arrow") && focused?.matches("input, select"));
    if (isWanted && !wasFocusedByPointer) return;
    if (isWanted) focused?.blur();
    event.preventDefault();
    act();
  });
}
