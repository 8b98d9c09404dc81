// The elements of page.html, by their ids.

export const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
export const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (element(id));
export const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (element(id));

/** Sets the text of elements, by their ids. @param {Record<string, string>} texts */
export function write(texts) {
  for (const [id, text] of Object.entries(texts)) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

/** Shows or hides elements, by their ids. @param {Record<string, unknown>} conditions */
export function showIf(conditions) {
  for (const [id, condition] of Object.entries(conditions)) element(id).hidden = !condition;
}
