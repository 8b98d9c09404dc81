// Which part of the plane the reader is looking at, and every way of moving the camera.
import { Camera, middleOf } from "./camera.js";
import { clamp } from "./numbers.js";

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./camera.js").Offset} Offset */
/** @typedef {import("./quadtree.js").Cell} Cell */
/** @typedef {import("./timeline.js").Timeline} Timeline */

const CLOSEST_ZOOM = -6;
export const CELLS_VISIBLE_ZOOM = -2; // from here inwards, single cells can be made out
export const CELL_ZOOM = -3; // where a flight down to the cells ends
const CLOSEST_FIT = -4.5; // so that a blinker does not fill the screen
const MARGIN = 0.2; // doublings round a pattern that is shown whole
const READOUT_PIXELS = 36; // left clear above and below a whole pattern, for the scale bar
const SNAP_PIXELS = 32; // how far from the pointer a zoom looks for a live cell to hold on to
const TIP_PIXELS = 12; // an outermost cell is preferred to a cell that is up to this much nearer
const TAP_PIXELS = 12; // from afar, a tap marks a live cell that is this near

export class Explorer {
  /** @param {Timeline} timeline @param {HTMLElement} screen @param {() => void} onChange */
  constructor(timeline, screen, onChange) {
    this.timeline = timeline;
    this.screen = screen;
    this.onChange = onChange;
    this.camera = this.whole();
    /** Until the reader moves, the camera keeps the whole of each generation in sight. */
    this.following = true;
    this.flight = 0;
    /** The cell that the reader has tapped or gone to. @type {Cell | null} */
    this.marked = null;
    /** Where the mouse is, if it is over the cells. @type {Offset | null} */
    this.pointer = null;
  }

  get frame() {
    return this.timeline.frame;
  }

  /** The cell whose position is shown: the marked one, or the mouse's, or the middle one. */
  get cellInFocus() {
    return this.marked ?? this.camera.cellAt(this.pointer ?? { x: 0, y: 0 });
  }

  get size() {
    return { width: this.screen.clientWidth || 1, height: this.screen.clientHeight || 1 };
  }

  /** The range of the zoom. The farthest is a little past the whole pattern, or the camera's own. */
  get zooms() {
    const farthest = Math.max(this.whole().zoom + 3, this.camera.zoom, 2);
    return { closest: CLOSEST_ZOOM, farthest };
  }

  /** @param {Box} box */
  whole(box = this.frame.box) {
    const { width, height } = this.size;
    const clear = { width, height: Math.max(height - 2 * READOUT_PIXELS, height / 2) };
    const { centre, zoom } = Camera.fitting(box, clear);
    return new Camera(centre, Math.max(zoom + MARGIN, CLOSEST_FIT));
  }

  /** @param {Camera} camera */
  moveTo(camera, following = false) {
    cancelAnimationFrame(this.flight);
    this.camera = camera;
    this.following = following;
    this.onChange();
  }

  /** @param {Camera} end */
  flyTo(end, following = false) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.moveTo(end, following);
    const { doublings, at } = this.camera.flightTo(end, this.size);
    const [start, milliseconds] = [performance.now(), Math.min(300 + 50 * doublings, 2500)];
    const step = () => {
      const time = (performance.now() - start) / milliseconds;
      if (time >= 1) return this.moveTo(end, following);
      // A longer flight eases in and out more steeply, so that the eye can follow its start and end.
      const steepness = Math.max(2, Math.log2(doublings) / 1.5);
      const done = time ** steepness / (time ** steepness + (1 - time) ** steepness);
      this.moveTo(at(done), following);
      this.flight = requestAnimationFrame(step);
    };
    step();
  }

  showWhole() {
    this.flyTo(this.whole(), true);
  }

  /** @param {Cell} cell */
  showCell(cell) {
    this.flyTo(new Camera(middleOf(cell), Math.min(this.camera.zoom, CELL_ZOOM)));
  }

  /** Flies down to the live cells near a place on the screen. @param {Offset} at */
  showCellsNear(at = { x: 0, y: 0 }) {
    this.showCell(this.liveCellNear(at) ?? this.camera.cellAt(at));
  }

  /** Called when another generation is shown. */
  followPattern() {
    if (this.following && !this.isWellFramed()) this.moveTo(this.whole(), true);
  }

  /**
   * Whether the whole pattern is in sight, and not too small. The camera then stays where it is,
   * because moving it for each small change of the box would make an oscillator shake.
   */
  isWellFramed() {
    const { box } = this.frame;
    const last = { x: box.x + box.width - 1n, y: box.y + box.height - 1n };
    return this.isInSight(box) && this.isInSight(last) && this.camera.zoom < this.whole().zoom + 1;
  }

  /** @param {Cell} cell */
  isInSight(cell) {
    const { x, y } = this.camera.offsetOf(middleOf(cell));
    return Math.abs(x) < this.size.width / 2 && Math.abs(y) < this.size.height / 2;
  }

  /** @param {Cell | null} cell */
  mark(cell) {
    this.marked = cell;
    this.onChange();
  }

  /** Marks the cell at a place on the screen, or unmarks it if it is marked. @param {Offset} at */
  toggleMark(at) {
    const near = this.camera.zoom > CELLS_VISIBLE_ZOOM && this.liveCellNear(at);
    const cell = near && this.pixelsBetween(near, at) <= TAP_PIXELS ? near : this.camera.cellAt(at);
    this.mark(cell.x === this.marked?.x && cell.y === this.marked.y ? null : cell);
  }

  /** @param {number} x @param {number} y */
  drag(x, y) {
    if (x || y) this.moveTo(this.camera.dragged(x, y));
  }

  /**
   * Zooms about a place on the screen. From afar it zooms about a live cell near that place, since
   * an aim that is one pixel off would lose a thin stream after ten doublings.
   * @param {number} doublings Positive ones zoom out.
   * @param {Offset} [at] Without it, the zoom is about the marked cell or the middle of the screen.
   */
  zoomBy(doublings, at) {
    const { camera, marked, zooms } = this;
    const zoom = clamp(camera.zoom + doublings, zooms.closest, zooms.farthest);
    if (!at && marked && this.isInSight(marked)) {
      return this.moveTo(camera.zoomed(zoom, middleOf(marked)));
    }
    const place = at ?? { x: 0, y: 0 };
    const reach = at ? SNAP_PIXELS : Math.hypot(this.size.width, this.size.height) / 2;
    const cell = doublings < 0 && camera.zoom > 0 && this.liveCellNear(place);
    const holds = cell && this.pixelsBetween(cell, place) <= reach;
    this.moveTo(camera.zoomed(zoom, holds ? middleOf(cell) : camera.pointAt(place)));
  }

  /** @param {Cell} cell @param {Offset} at */
  pixelsBetween(cell, at) {
    const { x, y } = this.camera.offsetOf(middleOf(cell));
    return Math.hypot(x - at.x, y - at.y);
  }

  /** @param {Offset} at */
  liveCellNear(at) {
    const { root, outermost } = this.frame;
    if (!root.node) return null;
    const { left, top, right, bottom } = outermost;
    const { x, y } = this.camera.cellAt(at);
    const nearest = this.timeline.tree.nearest(root, {
      x: clamp(x, left.x, right.x),
      y: clamp(y, top.y, bottom.y),
    });
    // Guns and puffers sit at the very tips of a pattern, where no hand could aim well enough.
    const [tip] = Object.values(outermost).sort(
      (a, b) => this.pixelsBetween(a, at) - this.pixelsBetween(b, at) || 0,
    );
    const isAimedAt = this.pixelsBetween(tip, at) < this.pixelsBetween(nearest, at) + TIP_PIXELS;
    return this.camera.zoom > 0 && isAimedAt ? tip : nearest;
  }
}
