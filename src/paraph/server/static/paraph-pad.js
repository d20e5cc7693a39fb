// <paraph-pad>: records a signature's pen movement, and submits it with a form as paraph's JSON.
// It has no dependencies, and makes no requests. See docs/integration.md.

const MAX_POINTS = 50_000; // The library's limit.
const PALM_SIZE = 100; // CSS pixels. No fingertip is this wide.
const RESTING = 12; // CSS pixels. A touch that has strayed less is not yet writing.
const MARGIN = 8; // CSS pixels between shrunken ink and the pad's edge.
const DEGREES = 180 / Math.PI;

// What else a pointer may report, and the value that it gives when it has no such sensor.
const CHANNELS = {
  azimuth: [(event) => event.azimuthAngle * DEGREES, 0],
  altitude: [(event) => event.altitudeAngle * DEGREES, 90],
  tilt_x: [(event) => event.tiltX, 0],
  tilt_y: [(event) => event.tiltY, 0],
  twist: [(event) => event.twist, 0],
};

const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host {
    display: block; position: relative; box-sizing: border-box; height: 220px; overflow: hidden;
    border: 1px solid #8b93a1; border-radius: 8px; background: #fff; color: #16296b;
    touch-action: none; user-select: none; -webkit-user-select: none; -webkit-touch-callout: none;
  }
  :host([hidden]) { display: none; }
  :host(:disabled) { opacity: 0.6; }
  svg { position: absolute; inset: 0; width: 100%; height: 100%; cursor: crosshair; }
  path { fill: none; stroke: currentColor; stroke-width: 2.2; stroke-linecap: round;
    stroke-linejoin: round; vector-effect: non-scaling-stroke; }
  [part=line] { position: absolute; inset: 72% 24px auto; padding-top: 6px; font-size: 13px;
    border-top: 1px solid #d5d9e0; color: #667085; }
  button { position: absolute; top: 4px; right: 4px; padding: 10px 12px; font: inherit;
    font-size: 14px; border: 0; border-radius: 6px; background: none; color: #475467;
    cursor: pointer; }
`);

const rounded = (value, places) => Number(value.toFixed(places));

function add(parent, tag, attributes = {}) {
  const drawn = ["svg", "g", "path"].includes(tag);
  const element = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function isResting({ type, points }) {
  const near = ({ x, y }) => Math.hypot(x - points[0].x, y - points[0].y) < RESTING;
  return type === "touch" && points.every(near);
}

// Paraph's JSON has y upwards, seconds from the first point, and the hovering pen apart.
function toDocument(strokes) {
  const ink = strokes.flatMap((stroke) => stroke.points);
  const start = ink[0].time;
  const path = (points) => ({
    x: points.map(({ x }) => rounded(x, 4)),
    y: points.map(({ y }) => rounded(-y, 4)),
    t: points.map(({ time }) => rounded((time - start) / 1000, 6)),
  });
  const channels = {};
  for (const [name, [, unsensed]] of Object.entries(CHANNELS)) {
    const values = ink.map((point) => rounded(point[name], 2));
    if (values.every(Number.isFinite) && values.some((value) => value !== unsensed)) {
      channels[name] = values;
    }
  }
  // What a screen calls a finger's pressure is its area, which must not be judged as a pen's.
  const pressure = ink.map((point) => rounded(point.pressure, 5));
  const varies = pressure.some((value) => value !== pressure[0]);
  const byPen = strokes.every(({ type }) => type === "pen");
  if (varies && !byPen) channels.contact = pressure;

  let count = 0;
  const before = strokes.flatMap(({ air, points }) => {
    count += points.length;
    return air.map(() => count - points.length);
  });
  return {
    format: "paraph",
    version: 1,
    ...path(ink),
    pressure: varies && byPen ? pressure : undefined,
    stroke: strokes.flatMap(({ points }, number) => points.map(() => number)),
    channels,
    air: before.length ? { ...path(strokes.flatMap(({ air }) => air)), before } : undefined,
    device: `paraph-pad ${strokes[0].type}`,
    recorded_at: new Date(strokes[0].date).toISOString(),
  };
}

export class ParaphPad extends HTMLElement {
  static formAssociated = true;
  static observedAttributes = ["required"];

  #internals = this.attachInternals();
  #strokes = []; // Each has its pointer's `id` and `type`, its `points`, and the `air` before it.
  #open = null; // The stroke that is being written.
  #air = [];
  #count = 0;
  #latest = 0;
  #penSeen = false;
  #zoom = 1; // Under 1 once the pad has shrunk around its ink.
  #surface;
  #ink;
  #button;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [STYLE];
    add(add(root, "div", { part: "line" }), "slot").textContent = "Sign here";
    this.#surface = add(root, "svg", { "aria-hidden": "true" });
    this.#ink = add(this.#surface, "g");
    this.#button = add(root, "button", { type: "button", part: "clear" });
    add(this.#button, "slot", { name: "clear" }).textContent = "Clear";
    this.#internals.role = "group";
    this.#internals.ariaLabel = "Signature";

    const on = (type, listener) =>
      this.#surface.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    for (const end of ["pointerup", "pointercancel", "lostpointercapture"]) {
      on(end, (event) => this.#end(event));
    }
    // An iPad's Scribble would swallow quick strokes, and a long press would open a menu.
    for (const type of ["touchstart", "touchmove", "contextmenu"]) {
      on(type, (event) => event.preventDefault());
    }
    this.#button.addEventListener("click", () => this.clear());
    new ResizeObserver(() => this.#fit()).observe(this);
  }

  /** The signature as JSON text, or "" if there is none. */
  get value() {
    return this.empty ? "" : JSON.stringify(toDocument(this.#strokes));
  }

  get empty() {
    return this.#strokes.length === 0;
  }

  clear() {
    this.#discard(() => true);
    this.#air = [];
    this.#count = 0;
    this.#penSeen = false;
    this.#fit();
    this.#announce();
  }

  connectedCallback() {
    this.#publish();
  }

  attributeChangedCallback() {
    this.#publish();
  }

  formResetCallback() {
    this.clear();
  }

  formDisabledCallback(disabled) {
    this.#button.disabled = disabled;
  }

  #down(event) {
    if (!(event.buttons & 1) || this.#button.disabled || this.#count >= MAX_POINTS) return;
    const { pointerId: id, pointerType: type } = event;
    if (type === "touch" && (this.#penSeen || Math.max(event.width, event.height) > PALM_SIZE)) {
      return;
    }
    // The hand lands before the pen, or the finger, that it holds.
    if (type === "pen") this.#discard((stroke) => stroke.type === "touch");
    this.#discard((stroke) => stroke === this.#open && isResting(stroke));
    if (this.#open) return;

    event.preventDefault();
    if (event.isTrusted) this.#surface.setPointerCapture(id);
    this.#penSeen ||= type === "pen";
    const air = this.empty ? [] : this.#air;
    this.#open = { id, type, air, points: [], date: Date.now(), path: add(this.#ink, "path") };
    this.#strokes.push(this.#open);
    this.#air = [];
    this.#write([this.#point(event)]);
  }

  #move(event) {
    // The list stands in for the event. Some browsers have none, and some leave it empty.
    const coalesced = event.getCoalescedEvents?.() ?? [];
    const points = () => (coalesced.length ? coalesced : [event]).map((each) => this.#point(each));
    if (event.pointerId === this.#open?.id) {
      if (event.buttons & 1) this.#write(points());
      else this.#end(event);
    } else if (event.pointerType === "pen" && this.#penSeen && !this.#open) {
      // A long hover is a wait, and must not use up the room for ink.
      if (this.#air.length < 500) this.#air.push(...points());
    }
  }

  #end(event) {
    const stroke = this.#open;
    if (event.pointerId !== stroke?.id) return;
    if (event.type === "pointerup") {
      // Its pressure is 0 or stale, so it tells only of a last move.
      const [last, lifted] = [stroke.points.at(-1), this.#point(event)];
      const { x, y, time } = lifted;
      if (x !== last.x || y !== last.y) this.#write([{ ...last, x, y, time }]);
    } else if (event.type === "pointercancel") {
      this.#discard((each) => each === stroke && isResting(each)); // The system saw a palm.
    }
    this.#open = null;
    this.#announce();
  }

  #point(event) {
    const { left, top } = this.#surface.getBoundingClientRect();
    this.#latest = Math.max(this.#latest, event.timeStamp);
    const [x, y] = [(event.clientX - left) / this.#zoom, (event.clientY - top) / this.#zoom];
    const point = { x, y, time: this.#latest };
    for (const [name, [read]] of Object.entries(CHANNELS)) point[name] = read(event) ?? NaN;
    return { ...point, pressure: event.pressure };
  }

  #write(fresh) {
    const { points, path } = this.#open;
    let drawing = path.getAttribute("d") ?? `M${fresh[0].x} ${fresh[0].y}`;
    for (const point of fresh) {
      const last = points.at(-1);
      const repeated = last && ["x", "y", "time"].every((name) => point[name] === last[name]);
      if (repeated || this.#count >= MAX_POINTS) continue;
      this.#count += 1;
      points.push(point);
      drawing += `L${point.x} ${point.y}`;
    }
    path.setAttribute("d", drawing);
  }

  // Keep all the ink in view when a phone is turned. Further strokes join it as it is shown.
  #fit() {
    const pad = this.#surface.getBoundingClientRect();
    const { x, y, width, height } = this.#ink.getBBox();
    const room = Math.min(pad.width / (x + width + MARGIN), pad.height / (y + height + MARGIN));
    this.#zoom = room > 0 && room < 1 ? room : 1; // A hidden pad has no size.
    this.#ink.setAttribute("transform", `scale(${this.#zoom})`);
  }

  #discard(unwanted) {
    const gone = this.#strokes.filter(unwanted);
    for (const { path } of gone) path.remove();
    this.#strokes = this.#strokes.filter((stroke) => !gone.includes(stroke));
    if (gone.includes(this.#open)) this.#open = null;
  }

  #announce() {
    this.#publish();
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #publish() {
    const valueMissing = this.empty && this.hasAttribute("required");
    this.#internals.setFormValue(this.value);
    this.#internals.setValidity({ valueMissing }, "Please sign here.", this.#button);
  }
}

if (!customElements.get("paraph-pad")) customElements.define("paraph-pad", ParaphPad);
