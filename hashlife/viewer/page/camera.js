// Which part of the plane is on the screen, exactly, at any magnitude.
import { abs, log2 } from "./numbers.js";

/** @typedef {import("./quadtree.js").Cell} Cell */
/** A place on the plane, in 2^-16 of a cell. @typedef {{x: bigint, y: bigint}} Point */
/** CSS pixels from the middle of the screen. @typedef {{x: number, y: number}} Offset */
/** @typedef {Cell & {width: bigint, height: bigint}} Box */
/** @typedef {{width: number, height: number}} Size */

const FRACTION_BITS = 16n;
const ONE_CELL = 2 ** Number(FRACTION_BITS);

/** @param {Cell} cell @returns {Point} */
export function cornerOf(cell) {
  return { x: cell.x << FRACTION_BITS, y: cell.y << FRACTION_BITS };
}

/** @param {Cell} cell @returns {Point} */
export function middleOf({ x, y }, width = 1n, height = 1n) {
  const half = FRACTION_BITS - 1n;
  return { x: (2n * x + width) << half, y: (2n * y + height) << half };
}

export class Camera {
  /** @param {Point} centre @param {number} zoom A CSS pixel is 2^zoom cells wide. */
  constructor(centre, zoom) {
    this.centre = centre;
    this.zoom = zoom;
  }

  /** The camera at which a box just fills a screen. @param {Box} box @param {Size} screen */
  static fitting(box, screen) {
    const across = log2(box.width) - Math.log2(screen.width);
    const down = log2(box.height) - Math.log2(screen.height);
    return new Camera(middleOf(box, box.width, box.height), Math.max(across, down));
  }

  /** @param {Offset} offset @returns {Point} */
  pointAt(offset) {
    const whole = Math.floor(this.zoom);
    const [x, y] = [offset.x, offset.y].map(
      (pixels) => BigInt(Math.round(pixels * 2 ** (this.zoom - whole) * ONE_CELL)) << BigInt(whole),
    );
    return { x: this.centre.x + x, y: this.centre.y + y };
  }

  /** @param {Offset} offset @returns {Cell} */
  cellAt(offset) {
    const { x, y } = this.pointAt(offset);
    return { x: x >> FRACTION_BITS, y: y >> FRACTION_BITS };
  }

  /**
   * Where a point is on the screen. For a very distant point, the offset is infinite.
   * @param {Point} point @returns {Offset}
   */
  offsetOf(point) {
    const whole = Math.floor(this.zoom);
    const [x, y] = [point.x - this.centre.x, point.y - this.centre.y].map(
      (distance) => Number(distance >> BigInt(whole)) / ONE_CELL / 2 ** (this.zoom - whole),
    );
    return { x, y };
  }

  /** The camera after the picture is dragged so many pixels. @param {number} x @param {number} y */
  dragged(x, y) {
    return new Camera(this.pointAt({ x: -x, y: -y }), this.zoom);
  }

  /** Zoomed so that a point keeps its place on the screen. @param {number} zoom @param {Point} anchor */
  zoomed(zoom, anchor) {
    const { x, y } = this.offsetOf(anchor);
    return new Camera(anchor, zoom).dragged(x, y);
  }

  /**
   * A smooth path to another camera, which zooms out until both centres are in sight and then
   * zooms in. `at` gives the camera at a fraction of the way.
   * @param {Camera} end
   * @param {Size} screen
   * @returns {{doublings: number, at: (done: number) => Camera}}
   */
  flightTo(end, screen) {
    const apart = abs(end.centre.x - this.centre.x) + abs(end.centre.y - this.centre.y);
    const inSight = log2(apart) - Math.log2(ONE_CELL * Math.min(screen.width, screen.height));
    const top = Math.max(this.zoom, end.zoom, inSight);
    const [rise, fall] = [top - this.zoom, top - end.zoom];
    const { x, y } = new Camera(this.centre, top).offsetOf(end.centre);
    const doublings = rise + fall;
    const at = (/** @type {number} */ done) => {
      // The way out is measured from the start, and the way in from the end. A float can't hold the
      // distance between them exactly, so measuring both from the start would miss the end.
      if (done * doublings < rise) {
        return new Camera(this.centre, this.zoom + done * doublings).dragged(-x * done, -y * done);
      }
      const left = 1 - done;
      return new Camera(end.centre, end.zoom + left * doublings).dragged(x * left, y * left);
    };
    return { doublings, at };
  }
}
