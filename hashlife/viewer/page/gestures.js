// The mouse, the wheel and fingers, turned into what they mean.

/** @typedef {import("./camera.js").Offset} Offset */
/**
 * @typedef {object} Gestures
 * @property {(x: number, y: number) => void} drag
 * @property {(doublings: number, at: Offset) => void} zoom Positive doublings zoom out.
 * @property {(at: Offset | null) => void} hover The mouse is there, or has left.
 * @property {(at: Offset) => void} tap Or a click.
 * @property {(at: Offset) => void} doubleTap
 */

const DOUBLE_TAP_MILLISECONDS = 400;
const TAP_TRAVEL = 10; // CSS pixels that a finger may move before its tap becomes a drag
const DOUBLE_TAP_REACH = 24; // CSS pixels between the two taps

/** @param {HTMLElement} element @param {Gestures} gestures */
export function watchGestures(element, gestures) {
  /** The buttons and fingers that are down. @type {Map<number, Offset>} */
  const held = new Map();
  let travel = 0;
  let lastTap = { x: 0, y: 0, time: -Infinity };

  /** @param {MouseEvent} event */
  function offsetOf(event) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: event.clientX - left - width / 2, y: event.clientY - top - height / 2 };
  }

  /** The middle of the first two fingers, and how far apart they are. */
  function grip() {
    const [a, b = a] = held.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    travel = held.size ? Infinity : 0;
    held.set(event.pointerId, offsetOf(event));
  });

  element.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") gestures.hover(offsetOf(event));
    if (!held.has(event.pointerId)) return;
    const before = grip();
    held.set(event.pointerId, offsetOf(event));
    const after = grip();
    travel += Math.hypot(after.x - before.x, after.y - before.y);
    gestures.drag(after.x - before.x, after.y - before.y);
    if (before.span && after.span) gestures.zoom(Math.log2(before.span / after.span), after);
  });

  element.addEventListener("pointerup", (event) => {
    if (!held.delete(event.pointerId) || travel > TAP_TRAVEL) return;
    const at = offsetOf(event);
    const isSecond =
      event.timeStamp - lastTap.time < DOUBLE_TAP_MILLISECONDS &&
      Math.hypot(at.x - lastTap.x, at.y - lastTap.y) <= DOUBLE_TAP_REACH;
    lastTap = { ...at, time: isSecond ? -Infinity : event.timeStamp };
    if (isSecond) gestures.doubleTap(at);
    else gestures.tap(at);
  });

  element.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  element.addEventListener("mouseleave", () => gestures.hover(null));

  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a trackpad arrives as small turns of the wheel, with the Ctrl key.
    gestures.zoom(pixels / (event.ctrlKey ? 50 : 150), offsetOf(event));
  }
  element.addEventListener("wheel", onWheel, { passive: false });
}
