// The page's address, which remembers the view: #generation=1e18&x=2e17&y=-1e17&zoom=-3
import { Camera, middleOf } from "./camera.js";
import { CELL_ZOOM } from "./explorer.js";
import { parseInteger } from "./numbers.js";

const ADDRESS_MILLISECONDS = 350; // browsers refuse a page that changes its address more often
const FARTHEST_ZOOM = 2 ** 14;

export class Address {
  /** @param {import("./explorer.js").Explorer} explorer @param {import("./player.js").Player} player */
  constructor(explorer, player) {
    this.explorer = explorer;
    this.player = player;
    this.timer = 0;
  }

  /** Goes to the view in an address, and tells the reader of any part that can't be shown. @param {string} url */
  async follow(url) {
    const { explorer, player } = this;
    // A plus sign is a sum here, as in 2^60+5, and not a space.
    const fields = new URLSearchParams(new URL(url).hash.slice(1).replaceAll("+", "%2B"));
    const [generation, x, y] = ["generation", "x", "y"].map((key) =>
      parseInteger(fields.get(key) ?? ""),
    );
    const typedZoom = Number(fields.get("zoom")?.replace("−", "-") || Number.NaN);
    const zoom = typedZoom < FARTHEST_ZOOM ? Math.max(typedZoom, explorer.zooms.closest) : null;

    const hasPlace = fields.has("x") || fields.has("y");
    const place = x === null || y === null ? null : middleOf({ x, y });
    explorer.mark(null);
    if (place) explorer.moveTo(new Camera(place, zoom ?? CELL_ZOOM));
    else if (generation !== null) explorer.moveTo(explorer.whole(), true);

    const arrival = generation === null ? null : player.goTo(generation);
    const faults = [
      generation !== null && player.notice,
      generation === null && fields.has("generation") && "The address's generation can't be read.",
      hasPlace && !place && "The address needs a whole number for both x and y.",
      zoom === null && fields.has("zoom") && "The address's zoom can't be read.",
    ].filter(Boolean);
    await arrival;
    if (!place && zoom !== null) explorer.moveTo(new Camera(explorer.camera.centre, zoom));
    if (faults.length) player.tell(faults.join(" "), false);
  }

  /** It is called for every frame, and writes the address a few times a second. */
  updateSoon() {
    this.timer ||= setTimeout(() => this.update(), ADDRESS_MILLISECONDS);
  }

  update() {
    clearTimeout(this.timer);
    this.timer = 0;
    const { camera, following } = this.explorer;
    const { x, y } = camera.cellAt({ x: 0, y: 0 });
    const place = following ? "" : `&x=${x}&y=${y}&zoom=${+camera.zoom.toFixed(3)}`;
    const hash = `#generation=${this.player.target}${place}`;
    // A page that is framed by another has no address of its own to share.
    if (window === top && hash !== location.hash) history.replaceState(null, "", hash);
  }
}
