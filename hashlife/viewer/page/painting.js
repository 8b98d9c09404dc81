// What a camera sees, on the canvas.
//
// The plane is cut into the smallest blocks, a power of two cells a side, that are no smaller than
// a CSS pixel. So every block gets a pixel, and no live cell can fall between two.
import { BlockImage, SQUARE_LEVEL, SQUARE_SIDE } from "./blocks.js";
import { cornerOf, middleOf } from "./camera.js";
import { clamp } from "./numbers.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./quadtree.js").Cell} Cell */
/** @typedef {{background: string, ink: import("./blocks.js").Ink}} Palette */

const THICKEN_FROM_LEVEL = 3; // at closer zooms, thickening would merge a stream's gliders
const DOT_RADIUS = 2.5; // CSS pixels
const LINES_FROM = 6; // CSS pixels a cell
const LINE_COLOR = "#8080802b"; // these two greys show on any background
const OUTSIDE_COLOR = "#80808059";
const MARK_COLOR = "#e8338a";
const MARK_PIXELS = 14; // the least side of the frame round a marked cell

/** A colour as a pixel of an image holds it. @param {string} color As #rrggbb. */
export function asPixel(color) {
  return Number.parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16);
}

/** @param {HTMLCanvasElement} canvas @param {boolean} alpha An opaque one is quicker to show. */
function contextOf(canvas, alpha) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha }));
}

export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {import("./quadtree.js").Quadtree} tree */
  constructor(canvas, tree) {
    this.tree = tree;
    this.screen = contextOf(canvas, false);
    this.buffer = contextOf(document.createElement("canvas"), true);
  }

  /**
   * Draws the cells, and says whether any in sight is alive.
   * @param {import("./quadtree.js").Root} root
   * @param {Camera} camera
   * @param {Palette} palette
   * @param {Box | null} grid The cells that exist, if the plane is bounded.
   */
  paint(root, camera, { background, ink }, grid) {
    const { screen } = this;
    const { width, height } = screen.canvas;
    const level = Math.max(0, Math.ceil(camera.zoom));
    const pitch = devicePixelRatio * 2 ** (level - camera.zoom);
    const { blocks, left, top } = this.blocksInSight(root, camera, level, pitch);
    blocks.shade(ink);
    if (level >= THICKEN_FROM_LEVEL) blocks.thickenHairlines(ink);

    screen.fillStyle = background;
    screen.fillRect(0, 0, width, height);
    if (blocks.squares.length) this.drawBlocks(blocks, left, top, pitch);
    if (pitch >= LINES_FROM * devicePixelRatio) this.ruleLines(left, top, pitch, background);
    if (grid) this.greyOutside(grid, camera);
    for (const { x, y, node } of pitch < 2 * devicePixelRatio ? blocks.loneBlocks() : []) {
      this.drawDot(left + (x + 0.5) * pitch, top + (y + 0.5) * pitch, ink(node));
    }
    return blocks.squares.some((square) =>
      blocks.liveBlocks(square).some((block) => {
        const [x, y] = [left + block.x * pitch, top + block.y * pitch];
        return x > -pitch && x < width && y > -pitch && y < height;
      }),
    );
  }

  /**
   * Scales the image onto the screen. That is most of a frame's cost, so empty margins are skipped.
   * @param {BlockImage} blocks @param {number} left @param {number} top @param {number} pitch
   */
  drawBlocks(blocks, left, top, pitch) {
    const { screen, buffer } = this;
    const { x, y, width, height } = blocks.paintedPart();
    Object.assign(buffer.canvas, { width, height });
    buffer.putImageData(blocks.image, -x, -y);
    // Rounding small blocks to whole pixels would lay false stripes over a regular pattern.
    screen.imageSmoothingEnabled = pitch < 2 && !Number.isInteger(pitch);
    screen.drawImage(
      buffer.canvas,
      left + x * pitch,
      top + y * pitch,
      width * pitch,
      height * pitch,
    );
  }

  /**
   * The squares that cover the canvas, and the pixel at which they start.
   * @param {import("./quadtree.js").Root} root
   * @param {Camera} camera
   * @param {number} level Of a block.
   * @param {number} pitch A block's side, in the canvas's pixels.
   */
  blocksInSight(root, camera, level, pitch) {
    const { width, height } = this.screen.canvas;
    const squareLevel = level + SQUARE_LEVEL;
    const first = camera.cellAt({
      x: -width / devicePixelRatio / 2,
      y: -height / devicePixelRatio / 2,
    });
    const mask = (1n << BigInt(squareLevel)) - 1n;
    const corner = {
      x: first.x - ((first.x - root.x) & mask),
      y: first.y - ((first.y - root.y) & mask),
    };
    const [left, top] = this.pixelOf(corner, camera);
    const [columns, rows] = [width - left, height - top].map((n) =>
      Math.ceil(n / pitch / SQUARE_SIDE),
    );
    // A tree that is smaller than a square is treated as the top-left corner of a square.
    const padded = { ...root, level: Math.max(root.level, squareLevel) };
    const side = 1 << clamp(root.level - level, 0, SQUARE_LEVEL);
    const squares = this.tree.squaresIn(padded, corner, squareLevel, columns, rows);
    return { blocks: new BlockImage(this.tree, squares, side, columns, rows), left, top };
  }

  /** The canvas's pixel at a cell's top-left corner. @param {Cell} cell @param {Camera} camera */
  pixelOf(cell, camera) {
    const { width, height } = this.screen.canvas;
    const { x, y } = camera.offsetOf(cornerOf(cell));
    return [x * devicePixelRatio + width / 2, y * devicePixelRatio + height / 2].map(Math.round);
  }

  /** @param {number} left @param {number} top @param {number} pitch @param {string} background */
  ruleLines(left, top, pitch, background) {
    const { screen } = this;
    const { width, height } = screen.canvas;
    const thickness = Math.ceil(devicePixelRatio / 2);
    for (const color of [background, LINE_COLOR]) {
      screen.fillStyle = color;
      for (let x = left; x < width; x += pitch)
        screen.fillRect(Math.round(x), 0, thickness, height);
      for (let y = top; y < height; y += pitch) screen.fillRect(0, Math.round(y), width, thickness);
    }
  }

  /** @param {Box} grid @param {Camera} camera */
  greyOutside(grid, camera) {
    const { screen } = this;
    const { width, height } = screen.canvas;
    const end = { x: grid.x + grid.width, y: grid.y + grid.height };
    const [left, top, right, bottom] = [grid, end]
      .flatMap((cell) => this.pixelOf(cell, camera))
      .map((pixel) => clamp(pixel, 0, width + height));
    screen.fillStyle = OUTSIDE_COLOR;
    screen.beginPath();
    screen.rect(0, 0, width, height);
    screen.rect(left, top, right - left, bottom - top);
    screen.fill("evenodd");
  }

  /** Draws a frame round one cell, large enough to see from afar. @param {Cell} cell @param {Camera} camera */
  mark(cell, camera) {
    const { screen } = this;
    const { x, y } = camera.offsetOf(middleOf(cell));
    const side = Math.max(2 ** -camera.zoom + 3, MARK_PIXELS) * devicePixelRatio;
    const left = x * devicePixelRatio + (screen.canvas.width - side) / 2;
    const top = y * devicePixelRatio + (screen.canvas.height - side) / 2;
    screen.lineWidth = 2.5 * devicePixelRatio;
    screen.strokeStyle = MARK_COLOR;
    screen.strokeRect(left, top, side, side);
  }

  /** @param {number} x @param {number} y @param {number} color */
  drawDot(x, y, color) {
    const { screen } = this;
    screen.fillStyle = `rgb(${color & 255} ${(color >> 8) & 255} ${color >> 16})`;
    screen.beginPath();
    screen.arc(x, y, DOT_RADIUS * devicePixelRatio, 0, 2 * Math.PI);
    screen.fill();
  }
}
