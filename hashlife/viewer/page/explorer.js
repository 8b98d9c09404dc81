// Where the reader is, in space and among the generations, and every way of moving on.
import { Camera, middleOf } from "./camera.js";
import { clamp } from "./numbers.js";

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./camera.js").Offset} Offset */
/** @typedef {import("./quadtree.js").Cell} Cell */
/** @typedef {import("./contents.js").Contents} Contents */

const CLOSEST_ZOOM = -6;
const CELL_ZOOM = -3; // where a flight down to the cells ends
const CLOSEST_FIT = -4.5; // so that a blinker does not fill the screen
const MARGIN = 0.2; // doublings round a pattern that is shown whole
const READOUT_PIXELS = 36; // kept clear above and below it, since the scale bar lies over the cells
const SNAP_PIXELS = 32; // how far from the pointer a zoom looks for a live cell to hold on to
const TIP_PIXELS = 12; // how much farther than the nearest cell an outermost one may be, and win

export class Explorer {
  /** @param {Contents} contents @param {HTMLElement} screen @param {() => void} onChange */
  constructor(contents, screen, onChange) {
    this.contents = contents;
    this.screen = screen;
    this.onChange = onChange;
    this.index = contents.first;
    this.camera = this.whole();
    /** Until the reader moves, the camera keeps the whole of each generation in sight. */
    this.following = true;
    this.flight = 0;
  }

  get frame() {
    return this.contents.frames[this.index];
  }

  get size() {
    return { width: this.screen.clientWidth || 1, height: this.screen.clientHeight || 1 };
  }

  /** The range of the zoom. It reaches a little past the whole, or to where the camera is. */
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
      // The ends are slow enough to follow, however many doublings lie between them.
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

  /** @param {number} index Of a saved generation. */
  showGeneration(index) {
    this.index = clamp(index, 0, this.contents.frames.length - 1);
    if (this.following && !this.isWellFramed()) this.moveTo(this.whole(), true);
    this.onChange();
  }

  /** A camera that moved for each small change of the box would make an oscillator shake. */
  isWellFramed() {
    const { box } = this.frame;
    const { width, height } = this.size;
    const last = { x: box.x + box.width - 1n, y: box.y + box.height - 1n };
    const corners = [box, last].map((cell) => this.camera.offsetOf(middleOf(cell)));
    const inSight = corners.every(
      ({ x, y }) => Math.abs(x) < width / 2 && Math.abs(y) < height / 2,
    );
    return inSight && this.camera.zoom < this.whole().zoom + 1;
  }

  /** @param {number} x @param {number} y */
  drag(x, y) {
    if (x || y) this.moveTo(this.camera.dragged(x, y));
  }

  /**
   * Zooms about a place on the screen. From afar it holds on to a live cell within reach of that
   * place, since an aim that is one pixel off would lose a thin stream after ten doublings.
   * @param {number} doublings Outwards. @param {Offset} [at] The middle, with a reach of any length.
   */
  zoomBy(doublings, at) {
    const { camera, zooms } = this;
    const zoom = clamp(camera.zoom + doublings, zooms.closest, zooms.farthest);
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
    const nearest = this.contents.tree.nearest(root, {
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
