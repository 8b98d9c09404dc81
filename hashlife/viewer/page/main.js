// The page itself, which connects the buttons, the keys and the canvas to the other parts.
import { Address } from "./address.js";
import { readContents } from "./contents.js";
import { AboutDialog, DownloadDialog, GoToDialog } from "./dialogs.js";
import { element, input, showIf, write } from "./dom.js";
import { CELLS_VISIBLE_ZOOM, Explorer } from "./explorer.js";
import { watchGestures } from "./gestures.js";
import { watchKeys } from "./keys.js";
import { asPixel, Painter } from "./painting.js";
import { Player } from "./player.js";
import { writePosition, writeScale, writeTime } from "./readouts.js";
import { inSlices } from "./slices.js";
import { Timeline } from "./timeline.js";

const PAN_PIXELS = 80;
const AFAR_ZOOM = 1; // from farther than this, a generation's changes can't be seen
const SMALL_PATTERN = 24; // cells a side; its large cells would flicker at full speed

class Page {
  /** @param {Timeline} timeline With its first generation on show. */
  constructor(timeline) {
    const { contents } = timeline;
    this.timeline = timeline;
    this.introduce();
    this.canvas = /** @type {HTMLCanvasElement} */ (element("cells"));
    this.painter = new Painter(this.canvas, timeline.tree);
    this.explorer = new Explorer(timeline, this.canvas, () => this.redrawSoon());
    this.player = new Player(timeline, () => this.redrawSoon());
    this.address = new Address(this.explorer, this.player);
    this.pendingRedraw = 0;
    timeline.onFrame = () => {
      this.explorer.followPattern();
      this.redrawSoon();
    };

    if (contents.region) this.explorer.moveTo(this.explorer.whole(contents.region));
    this.readSpeed();
    this.address.follow(location.href);
    write({ invitation: this.invitation(this.explorer.camera.zoom > AFAR_ZOOM) });
    this.watchButtonsAndKeys();
    this.watchCanvas();
    this.watchFields();
    this.watchBrowser();
  }

  /** Fills in what never changes, and leaves out the controls that would have nothing to do. */
  introduce() {
    const { contents, frame, life, saved } = this.timeline;
    const { introduction, rule, title } = contents;
    const hasSeveral = saved.length > 1;
    write({ name: title, rule, introduction });
    if (contents.states > 2)
      write({ "population-label": "Population", "exact-label": "Population" });
    showIf({ welcome: true, time: life || hasSeveral, speed: life, saved: hasSeveral });
    input("timeline").max = String(saved.length - 1);
    const isSmall = frame.box.width <= SMALL_PATTERN && frame.box.height <= SMALL_PATTERN;
    input("speed").value = isSmall ? "4 0" : "60 0";
    if (!life) input("speed").value = "";
    else if (!hasSeveral) element("saved-only").remove();
  }

  /** What a newcomer should try first. @param {boolean} isAfar */
  invitation(isAfar) {
    const { life, saved } = this.timeline;
    const held = saved.length > 1 ? `${saved.length} saved generations` : "one saved generation";
    const zoom = isAfar ? "Press Zoom to cells to see them. " : "";
    if (!life) return `${zoom}This page shows ${held}, and can't work out others.`;
    return `Press ${isAfar ? "Zoom to cells, and then " : ""}Play to watch it run.`;
  }

  togglePlay() {
    if (this.player.isPlaying) return this.player.stop();
    // On a small screen, the reader who has begun needs the room more than the introduction.
    if (this.canvas.clientHeight < innerHeight / 2) showIf({ welcome: false });
    return this.player.play();
  }

  readSpeed() {
    const [perSecond, stepLog2] = input("speed").value.split(" ").map(Number);
    this.player.speed = perSecond ? { perSecond, stepLog2 } : null;
  }

  watchButtonsAndKeys() {
    const { explorer, player, timeline } = this;
    const about = new AboutDialog(timeline.contents, player);
    const download = new DownloadDialog(timeline.contents, player);
    const goTo = new GoToDialog(explorer, player);
    /** By each button's id. Its keys are in its `data-keys`. @type {Record<string, () => void>} */
    const buttons = {
      earlier: () => player.step(-1),
      later: () => player.step(1),
      play: () => this.togglePlay(),
      stop: () => player.stop(),
      "zoom-in": () => explorer.zoomBy(-1),
      "zoom-out": () => explorer.zoomBy(1),
      whole: () => explorer.showWhole(),
      dive: () => explorer.showCellsNear(),
      rescue: () => explorer.showCellsNear(),
      unmark: () => explorer.mark(null),
      go: () => goTo.open(explorer.cellInFocus, explorer.marked ? "x" : "wanted"),
      take: () => download.open(),
      theme: () => this.setTheme(!document.documentElement.classList.contains("dark")),
      help: () => about.open(),
      understood: () => showIf({ welcome: false }),
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => explorer.drag(PAN_PIXELS, 0),
      ArrowRight: () => explorer.drag(-PAN_PIXELS, 0),
      ArrowUp: () => explorer.drag(0, PAN_PIXELS),
      ArrowDown: () => explorer.drag(0, -PAN_PIXELS),
      Escape: () => (player.notice || player.isPlaying ? player.stop() : explorer.mark(null)),
      "[": () => player.stepSaved(-1),
      "]": () => player.stepSaved(1),
      g: () => goTo.open(explorer.cellInFocus, "x"),
      j: () => goTo.open(explorer.cellInFocus, "wanted"),
    };
    for (const [id, act] of Object.entries(buttons)) {
      element(id).addEventListener("click", act);
      for (const key of element(id).dataset.keys ?? "") keys[key] = act;
    }
    watchKeys(keys);
  }

  watchCanvas() {
    const { explorer } = this;
    watchGestures(this.canvas, {
      drag: (x, y) => explorer.drag(x, y),
      zoom: (doublings, at) => explorer.zoomBy(doublings, at),
      tap: (at) => explorer.toggleMark(at),
      doubleTap: (at) => {
        explorer.mark(null); // the first of the two taps has marked a cell
        if (explorer.camera.zoom > CELLS_VISIBLE_ZOOM) explorer.showCellsNear(at);
        else explorer.zoomBy(-1, at);
      },
      hover: (at) => {
        explorer.pointer = at;
        writePosition(explorer);
      },
    });
  }

  watchFields() {
    const { explorer, player, timeline } = this;
    element("speed").addEventListener("change", () => this.readSpeed());
    element("timeline").addEventListener("input", () => {
      player.goTo(timeline.saved[+input("timeline").value].generation);
    });
    element("zoom").addEventListener("input", () => {
      explorer.zoomBy(-input("zoom").value - explorer.camera.zoom);
    });
  }

  watchBrowser() {
    const { address, explorer } = this;
    addEventListener("hashchange", (event) => address.follow(event.newURL));
    // The reader may be on the way to the address bar, to copy it.
    addEventListener("blur", () => address.update());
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

  redrawSoon() {
    this.pendingRedraw ||= requestAnimationFrame(() => this.redraw());
  }

  redraw() {
    cancelAnimationFrame(this.pendingRedraw);
    this.pendingRedraw = 0;
    const { canvas, explorer, painter, timeline } = this;
    const { camera, frame, marked, size } = explorer;
    const [width, height] = [size.width, size.height].map((n) => Math.ceil(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const showsCells = painter.paint(frame.root, camera, this.palette(), timeline.contents.grid);
    if (marked) painter.mark(marked, camera);
    writeScale(explorer); // first, because it measures the canvas, which is slow after a change
    showIf({ lost: !showsCells });
    writeTime(this.player);
    writePosition(explorer);
    this.address.updateSoon();
  }

  /** The rule's own colours, or else the theme's. @returns {import("./painting.js").Palette} */
  palette() {
    const { colors, contents } = this.timeline;
    const style = getComputedStyle(this.canvas);
    const [background = style.backgroundColor, live = style.getPropertyValue("--live").trim()] =
      contents.colors;
    const pixel = asPixel(live);
    return { background, ink: colors ? (node) => colors[node] : () => pixel };
  }
}

// This tells guard.js that the whole file arrived, and that the browser could read this script.
Object.assign(window, { hashlifeHasStarted: true });
try {
  const timeline = new Timeline(await readContents(element("contents").textContent));
  const first = timeline.saved[timeline.contents.first];
  await inSlices(timeline.show(first), new AbortController().signal);
  new Page(timeline);
  showIf({ status: false });
} catch (error) {
  write({
    status: `This page is damaged, or the browser is too old or too short of memory to open it. ${error}`,
  });
}
