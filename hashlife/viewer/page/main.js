// The page itself: its labels, buttons and keys, and the address that remembers the view.
import { Camera, middleOf } from "./camera.js";
import { readContents } from "./contents.js";
import { Explorer } from "./explorer.js";
import { watchGestures } from "./gestures.js";
import { bothEnds, briefly, clamp, inFull, log2, parseInteger } from "./numbers.js";
import { Painter } from "./painting.js";

/** @typedef {import("./contents.js").Contents} Contents */

const PAN_PIXELS = 80;
const SCALE_BAR_PIXELS = 120; // at most

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (element(id));
const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (element(id));

/** Sets the text of elements, by their ids. @param {Record<string, string>} texts */
function write(texts) {
  for (const [id, text] of Object.entries(texts)) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

/** A colour as a pixel of an image holds it. @param {string} color As #rrggbb. */
function asPixel(color) {
  return Number.parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16);
}

/** The longest round number of cells that fits the scale bar, and its pixels. @param {number} zoom */
function scaleBar(zoom) {
  const digits = (zoom + Math.log2(SCALE_BAR_PIXELS)) / Math.log2(10);
  const leading = [5, 2].find((figure) => Math.log10(figure) <= digits % 1) ?? 1;
  const cells = BigInt(leading) * 10n ** BigInt(Math.floor(digits));
  return { cells, pixels: 2 ** (log2(cells) - zoom) };
}

class Page {
  /** @param {Contents} contents */
  constructor(contents) {
    this.contents = contents;
    this.describePattern();
    this.canvas = /** @type {HTMLCanvasElement} */ (element("cells"));
    this.painter = new Painter(this.canvas, contents.tree);
    this.explorer = new Explorer(contents, this.canvas, () => this.redrawSoon());
    const stateColors = contents.colors.map(asPixel);
    /** Of each node, if the rule has colours. */
    this.colors = stateColors.length ? contents.tree.meanColors(stateColors) : null;
    /** @type {import("./camera.js").Offset | null} */
    this.pointer = null;
    /** The timers that are running, or 0. */
    this.pending = { redraw: 0, address: 0, play: 0 };

    if (contents.region) this.explorer.moveTo(this.explorer.whole(contents.region));
    this.readAddress(location.href);
    this.watchButtonsAndKeys();
    this.watchCanvas();
    this.watchFields();
    this.watchBrowser();
  }

  describePattern() {
    const { name, rule, comments, colors, frames } = this.contents;
    write({ name, rule, "about-name": name, "about-rule": rule, comments: comments.join("\n") });
    element("time").hidden = frames.length === 1;
    input("timeline").max = String(frames.length - 1);
    colors.forEach((color, state) => {
      const swatch = element("legend").appendChild(document.createElement("li"));
      swatch.textContent = String(state);
      swatch.style.setProperty("--swatch", color);
    });
    element("states").hidden = !colors.length;
  }

  watchButtonsAndKeys() {
    const { explorer } = this;
    /** What each button does, by its id. The buttons name their own keys. @type {Record<string, () => void>} */
    const buttons = {
      earlier: () => this.pauseAt(explorer.index - 1),
      later: () => this.pauseAt(explorer.index + 1),
      play: () => (this.pending.play ? this.pauseAt(explorer.index) : this.play()),
      "zoom-in": () => explorer.zoomBy(-1),
      "zoom-out": () => explorer.zoomBy(1),
      whole: () => explorer.showWhole(),
      dive: () => explorer.showCellsNear(),
      rescue: () => explorer.showCellsNear(),
      go: () => this.askWhere(),
      theme: () => this.setTheme(!document.documentElement.classList.contains("dark")),
      help: () => this.showAbout(),
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => explorer.drag(PAN_PIXELS, 0),
      ArrowRight: () => explorer.drag(-PAN_PIXELS, 0),
      ArrowUp: () => explorer.drag(0, PAN_PIXELS),
      ArrowDown: () => explorer.drag(0, -PAN_PIXELS),
    };
    for (const [id, act] of Object.entries(buttons)) {
      element(id).addEventListener("click", act);
      for (const key of element(id).dataset.keys ?? "") keys[key] = act;
    }
    addEventListener("keydown", (event) => {
      const act = keys[event.key] ?? keys[event.key.toLowerCase()];
      // A button that has the focus keeps the space bar, and a slider the arrows.
      const ownedBy = event.key === " " ? "button" : event.key.startsWith("Arrow") ? "input" : null;
      const isTaken = ownedBy && document.activeElement?.matches(ownedBy);
      if (!act || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("dialog[open]")) return;
      event.preventDefault();
      act();
    });
  }

  watchCanvas() {
    const { explorer } = this;
    watchGestures(this.canvas, {
      drag: (x, y) => explorer.drag(x, y),
      zoom: (doublings, at) => explorer.zoomBy(doublings, at),
      // Where cells can already be made out, it only zooms in.
      doubleTap: (at) =>
        explorer.camera.zoom > -2 ? explorer.showCellsNear(at) : explorer.zoomBy(-1, at),
      point: (at) => {
        this.pointer = at;
        this.writePosition();
      },
    });
  }

  watchFields() {
    const { explorer } = this;
    element("timeline").addEventListener("input", () => this.pauseAt(+input("timeline").value));
    element("zoom").addEventListener("input", () => {
      explorer.zoomBy(-input("zoom").value - explorer.camera.zoom);
    });
    element("where").addEventListener("submit", (event) => this.goWhereAsked(event));
  }

  watchBrowser() {
    const { explorer } = this;
    addEventListener("hashchange", (event) => this.readAddress(event.newURL));
    new ResizeObserver(() => {
      if (explorer.following) explorer.moveTo(explorer.whole(), true);
      this.redraw();
    }).observe(this.canvas);

    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    prefersDark.addEventListener("change", () => this.setTheme(prefersDark.matches));
    this.setTheme(prefersDark.matches);
  }

  /** @param {boolean} dark */
  setTheme(dark) {
    document.documentElement.classList.toggle("dark", dark);
    this.redrawSoon();
  }

  play() {
    const { length } = this.contents.frames;
    const next = () => this.explorer.showGeneration((this.explorer.index + 1) % length);
    this.pending.play = setInterval(next, clamp(3000 / length, 60, 1000));
    next();
  }

  /** @param {number} index */
  pauseAt(index) {
    clearInterval(this.pending.play);
    this.pending.play = 0;
    this.explorer.showGeneration(index);
  }

  showAbout() {
    this.pauseAt(this.explorer.index);
    const { generation, population } = this.explorer.frame;
    for (const [name, number] of Object.entries({ generation, population })) {
      // A long number breaks between its groups of digits.
      const groups = inFull(number).split(/(?=\b\d)/);
      const parts = groups.flatMap((group) => [group, document.createElement("wbr")]);
      element(`exact-${name}`).replaceChildren(...parts);
    }
    dialog("about").showModal();
  }

  askWhere() {
    const { x, y } = this.explorer.camera.cellAt(this.pointer ?? { x: 0, y: 0 });
    [input("x").value, input("y").value] = [String(x), String(y)];
    element("sides").hidden = !this.explorer.frame.root.node;
    element("complaint").hidden = true;
    dialog("go-to").showModal();
    input("x").select();
  }

  /** @param {SubmitEvent} event */
  goWhereAsked(event) {
    const [x, y] = ["x", "y"].map((id) => parseInteger(input(id).value));
    const typed = x === null || y === null ? null : { x, y };
    const cell = this.explorer.frame.outermost[event.submitter?.dataset.side ?? ""] ?? typed;
    if (cell) return this.explorer.showCell(cell);
    event.preventDefault();
    element("complaint").hidden = false;
    input(x === null ? "x" : "y").select();
  }

  /** @param {string} url */
  readAddress(url) {
    const { explorer } = this;
    // A plus sign is a sum here, as in 2^60+5, and not a space.
    const fields = new URLSearchParams(new URL(url).hash.slice(1).replaceAll("+", "%2B"));
    const [generation, x, y] = ["generation", "x", "y"].map((key) =>
      parseInteger(fields.get(key) ?? ""),
    );
    const index = this.contents.frames.findIndex((frame) => frame.generation === generation);
    if (index >= 0) {
      explorer.showGeneration(index);
      explorer.moveTo(explorer.whole(), true);
    }
    const zoom = Number.parseFloat(fields.get("zoom") ?? "");
    if (x === null || y === null || !(zoom < 2 ** 14)) return;
    explorer.moveTo(new Camera(middleOf({ x, y }), Math.max(zoom, explorer.zooms.closest)));
  }

  writeAddress() {
    const { camera, frame, following } = this.explorer;
    const { x, y } = camera.cellAt({ x: 0, y: 0 });
    const place = following ? "" : `&x=${x}&y=${y}&zoom=${+camera.zoom.toFixed(3)}`;
    // A page that is framed by another has no address of its own to share.
    if (window === top) history.replaceState(null, "", `#generation=${frame.generation}${place}`);
  }

  redrawSoon() {
    this.pending.redraw ||= requestAnimationFrame(() => this.redraw());
  }

  redraw() {
    cancelAnimationFrame(this.pending.redraw);
    this.pending.redraw = 0;
    const { canvas, colors, contents, explorer } = this;
    const { camera, frame, size } = explorer;
    const [width, height] = [size.width, size.height].map((n) => Math.ceil(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }

    const style = getComputedStyle(canvas);
    const live = asPixel(style.getPropertyValue("--live").trim());
    const palette = colors
      ? { background: contents.colors[0], ink: (/** @type {number} */ node) => colors[node] }
      : { background: style.backgroundColor, ink: () => live };
    const showsCells = this.painter.paint(frame.root, camera, palette, contents.grid);
    element("lost").hidden = showsCells;
    element("rescue").hidden = !frame.population;
    this.writeLabels();
    // Browsers refuse a page that changes its address too often.
    clearTimeout(this.pending.address);
    this.pending.address = setTimeout(() => this.writeAddress(), 300);
  }

  writeLabels() {
    const { camera, frame, index, zooms } = this.explorer;
    const bar = scaleBar(camera.zoom);
    write({
      generation: briefly(frame.generation),
      population: briefly(frame.population),
      count: `${index + 1} / ${this.contents.frames.length}`,
      scale: `${briefly(bar.cells)} cell${bar.cells > 1n ? "s" : ""}`,
      emptiness: frame.population ? "No live cells here." : "No live cells in this generation.",
    });
    element("bar").style.width = `${bar.pixels}px`;
    element("play").ariaPressed = String(Boolean(this.pending.play));
    Object.assign(input("timeline"), { value: index, ariaValueText: briefly(frame.generation) });
    Object.assign(input("zoom"), {
      min: -zooms.farthest,
      max: -zooms.closest,
      value: -camera.zoom,
    });
    this.writePosition();
  }

  /** The cell under the pointer, or else in the middle. From afar its last digits mean nothing. */
  writePosition() {
    const { camera } = this.explorer;
    const { x, y } = camera.cellAt(this.pointer ?? { x: 0, y: 0 });
    const format = camera.zoom > 20 ? briefly : bothEnds;
    write({ "at-x": format(x), "at-y": format(y) });
  }
}

try {
  new Page(await readContents(element("contents").textContent));
  element("status").hidden = true;
} catch (error) {
  write({ status: `This page is damaged, or the browser is too old to open it. ${error}` });
}
