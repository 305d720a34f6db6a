// <liquide-fluid>: its life, size and frames. The fluid's behaviour is all in the engine.

import { isOn, isSettingName, readAttributes } from "./attributes.js";
import loadEngine, * as engine from "./engine.js";
import { hexColour, readPicture } from "./pixels.js";
import { listenToPointers } from "./pointers.js";
import { SETTING_KEYS, adoptEarlyProperties, defineProperties } from "./properties.js";
import { Strokes } from "./strokes.js";

// Milliseconds for which a size must last before the grids are resampled, which blurs the picture.
const SETTLING_TIME = 150;
// The GPU is given up after this many lost devices, each within so many milliseconds of the last.
const MOST_LOSSES = 3;
const LOSS_INTERVAL = 30_000;
// Seconds. A program's stroke moves on by no more than this in a frame, as the fluid does.
const LONGEST_STEP = 0.1;

// The default shape comes from a child. On the host, it would also override `inset` and set the width
// from a given height.
const STYLE = `
  :host { display: block; position: relative; min-height: 0; }
  :host::before { content: ""; display: block; width: 100%; max-height: 100%; aspect-ratio: 16 / 9; }
  :host([hidden]) { display: none; }
  :host([passive]:not([passive="false"])) { pointer-events: none; }
  canvas, img, slot { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: fill;
    border-radius: inherit; }
  canvas { touch-action: none; user-select: none; -webkit-user-select: none; }
  slot { display: grid; place-content: center; pointer-events: none; }
  ::slotted(*) { pointer-events: auto; }
  img { object-fit: cover; }`;

let loading;
let isLoaded = false;
const loaded = () => (loading ??= loadEngine().then(() => (isLoaded = true)));

export async function presets() {
  await loaded();
  const words = engine.presets();
  return words.flatMap((name, index) => (index % 2 ? [] : [{ name, about: words[index + 1] }]));
}

export async function settingKeys() {
  await loaded();
  return engine.keys();
}

// A server that renders pages imports this file too, and has no DOM.
export class LiquideFluid extends (globalThis.HTMLElement ?? Object) {
  #shadow = this.attachShadow({ mode: "open" });
  #slot = document.createElement("slot");
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #attributeObserver = new MutationObserver(() => this.#configure());
  /** Aborting it ends all that the element does while it is in a document. */
  #connection = null;
  #canvas = null;
  #fluid = null;
  #attributes = null;
  /** Calls that were made before there was a fluid. */
  #waiting = [];
  #reported = new Set();
  #lastGood = new Map();
  #strokes = new Strokes();
  /** The address in `src`, and a promise of its pixels. */
  #source = { address: null, pixels: null };
  #settleReady;
  #ready = new Promise((resolve, reject) => (this.#settleReady = { resolve, reject }));
  #isPaused = false;
  /** The time of the last animation frame, in milliseconds, while they keep coming. */
  #lastFrame = null;
  #size = [0, 0];
  #onScreen = false;
  #needsDraw = false;
  #frame = 0;
  #regridTimer = 0;
  #losses = 0;
  #lastLoss = 0;

  constructor() {
    super();
    // Unlike a <style>, this is allowed under a strict Content-Security-Policy.
    this.#shadow.adoptedStyleSheets = [new CSSStyleSheet()];
    this.#shadow.adoptedStyleSheets[0].replaceSync(STYLE);
    this.#shadow.append(this.#slot);
    // Nobody has to wait for it, so a rejection is not an error in the console.
    this.#ready.catch(() => {});
  }

  get ready() {
    return this.#ready;
  }

  set(key, value) {
    const name = String(key).replaceAll("_", "-");
    if (!isSettingName(name)) return this.#report(name, "it is not a setting");
    // Until the engine has loaded no value can be checked, so the one before counts as good.
    if (!this.#attributes && this.hasAttribute(name)) this.#lastGood.set(name, this.getAttribute(name));
    this.setAttribute(name, String(value));
    this.#configure();
  }

  get(key) {
    return this.#attributes?.get(String(key).replaceAll("-", "_"));
  }

  burst() {
    this.#whenOpen((fluid) => fluid.burst());
  }

  clear() {
    this.#whenOpen((fluid) => fluid.clear());
  }

  stroke(points, { color } = {}) {
    this.#strokes.add(points, hexColour(color));
    this.#schedule();
  }

  splash({ x, y, color, strength = 1 } = {}) {
    if (![x ?? 0, y ?? 0, strength].every(Number.isFinite)) throw new TypeError("x, y and strength are numbers");
    const colour = hexColour(color);
    this.#whenOpen((fluid) => fluid.splash(x, y, strength, colour));
  }

  async photo(source) {
    const pixels = await readPicture(source);
    this.#whenOpen((fluid) => fluid.lay_photo(...pixels));
  }

  pause() {
    this.#isPaused = true;
    this.#schedule();
  }

  resume() {
    this.#isPaused = false;
    this.#schedule();
  }

  undo() {
    return this.#travel((fluid) => fluid.undo());
  }

  redo() {
    return this.#travel((fluid) => fluid.redo());
  }

  picture() {
    return new Promise((resolve, reject) => {
      if (!this.#fluid) return reject(new Error("the fluid is not running"));
      // A canvas can be read only in the task that drew it.
      this.#draw();
      this.#canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("the picture is empty"))));
    });
  }

  connectedCallback() {
    // It has only been moved.
    if (this.#connection) return;
    adoptEarlyProperties(this);
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const observers = [
      this.#attributeObserver,
      new ResizeObserver(() => this.#resize()),
      new IntersectionObserver((entries) => {
        this.#onScreen = entries.at(-1).isIntersecting;
        this.#schedule();
        // With no margin, a box that only touches the screen's edge would count.
      }, { rootMargin: "-1px" }),
    ];
    observers[0].observe(this, { attributes: true });
    observers.slice(1).forEach((observer) => observer.observe(this));
    signal.addEventListener("abort", () => observers.forEach((observer) => observer.disconnect()));
    document.addEventListener("visibilitychange", () => this.#schedule(), { signal });
    this.#reducedMotion.addEventListener("change", () => this.#configure(), { signal });
    this.#followPixelRatio(signal);
    listenToPointers(this, signal, {
      size: () => this.#size,
      followsPassively: () => isOn(this, "passive") && this.#onScreen && !this.#reducedMotion.matches,
      send: (phase, give) => {
        if (phase === engine.Phase.Down) this.#isPaused = false;
        if (!this.#fluid || (this.#isPaused && phase === engine.Phase.Move)) return;
        give(this.#fluid);
        this.#schedule();
      },
    });
    this.#open();
  }

  disconnectedCallback() {
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connection?.abort();
      this.#close();
      this.#attributes?.free();
      [this.#connection, this.#attributes, this.#waiting] = [null, null, []];
      this.#shadow.replaceChildren(this.#slot);
    });
  }

  async #open() {
    const canvas = (this.#canvas = document.createElement("canvas"));
    const isCurrent = () => canvas === this.#canvas;
    let graphics;
    try {
      // Listeners that are added just after the element still hear `unsupported`.
      await new Promise((resolve) => setTimeout(resolve));
      if (!navigator.gpu) {
        throw new Error(isSecureContext ? "this browser has no WebGPU" : "WebGPU needs https");
      }
      await loaded().catch((error) => {
        throw new Error(`the engine did not load (${error.message})`);
      });
      if (!isCurrent()) return;
      this.#configure();
      const fast = this.get("gpu") === "high-performance";
      const onLost = (why) => isCurrent() && this.#recover(why);
      const onError = (why) => isCurrent() && this.#showStill(`the graphics failed: ${why}`);
      graphics = await engine.Graphics.open(canvas, fast, onLost, onError);
    } catch (error) {
      return isCurrent() && this.#showStill(error.message);
    }
    if (!isCurrent()) return graphics.free();

    this.#resize();
    const seed = /^\d+$/.test(this.getAttribute("seed")) ? this.getAttribute("seed") : Math.random() * 2 ** 32;
    const shortSide = Math.min(screen.width, screen.height) * devicePixelRatio;
    const fluid = new engine.Fluid(graphics, this.#attributes, ...this.#size, shortSide, devicePixelRatio, Number(seed));
    this.#fluid = fluid;
    if (!this.#reducedMotion.matches) fluid.opening_burst();
    else if (isOn(this, "ambient") || this.get("opening_burst") === "true") fluid.make_still_picture();
    this.#waiting?.splice(0).forEach((call) => call(fluid));
    this.#show(canvas);
    this.#sendBackdrop();
    this.#redraw();
    this.#settleReady.resolve();
    this.dispatchEvent(new Event("ready"));
  }

  #close() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#regridTimer);
    const fluid = this.#fluid;
    [this.#canvas, this.#fluid, this.#frame] = [null, null, 0];
    fluid?.free();
  }

  #recover(reason) {
    this.#close();
    const now = performance.now();
    this.#losses = now - this.#lastLoss < LOSS_INTERVAL ? this.#losses + 1 : 1;
    this.#lastLoss = now;
    if (this.#losses < MOST_LOSSES) this.#open();
    else this.#showStill(`the graphics device keeps failing: ${reason}`);
  }

  #showStill(reason) {
    this.#close();
    const still = new Image();
    still.alt = "";
    const own = this.getAttribute("poster") || this.getAttribute("src");
    // A transparent one lies over the page's own content, which a picture would hide.
    if (own || !isOn(this, "transparent")) still.src = own || new URL("./preview.jpg", import.meta.url).href;
    this.#show(still);
    this.#waiting = null;
    this.#settleReady.reject(new Error(reason));
    this.dispatchEvent(new CustomEvent("unsupported", { detail: { reason } }));
  }

  /** The slot stays where it is, so that children keep their focus. */
  #show(picture) {
    this.#slot.previousSibling?.remove();
    this.#slot.before(picture);
  }

  /** Takes a step back or forward, and makes the attributes say what the settings then are. */
  #travel(step) {
    if (!this.#fluid) return false;
    if (this.#attributeObserver.takeRecords().length) this.#configure();
    const moved = step(this.#fluid);
    for (const key of SETTING_KEYS) {
      const [name, value] = [key.replaceAll("_", "-"), this.#fluid.get(key)];
      if (value === this.get(key)) continue;
      this.removeAttribute(name);
      this.#readAttributes();
      if (value !== this.get(key)) this.setAttribute(name, value);
      this.#readAttributes();
    }
    this.#redraw();
    return moved;
  }

  #whenOpen(call) {
    if (!this.#fluid) return void this.#waiting?.push(call);
    call(this.#fluid);
    this.#redraw();
  }

  #configure() {
    if (!this.#canvas || !isLoaded) return;
    this.#readAttributes();
    this.#fluid?.configure(this.#attributes);
    const address = this.getAttribute("src") || null;
    if (address !== this.#source.address) {
      const fail = () => this.#report("src", `${address} is not a picture that this page may read`);
      this.#source = { address, pixels: address && readPicture(address).catch(fail) };
      this.#sendBackdrop();
    }
    this.#redraw();
  }

  async #sendBackdrop() {
    const [source, fluid] = [this.#source, this.#fluid];
    const pixels = await source.pixels;
    if (!pixels || !fluid || source !== this.#source || fluid !== this.#fluid) return;
    fluid.set_backdrop(...pixels);
    this.#redraw();
  }

  #readAttributes() {
    this.#attributeObserver.takeRecords();
    this.#attributes?.free();
    const report = (name, problem) => this.#report(name, problem);
    this.#attributes = readAttributes(this, this.#reducedMotion.matches, this.#lastGood, report);
  }

  #report(name, problem) {
    const message = `<liquide-fluid>: ignoring the attribute "${name}": ${problem}`;
    if (!this.#reported.has(message)) console.warn(message);
    this.#reported.add(message);
  }

  #followPixelRatio(signal) {
    const changed = () => {
      this.#resize();
      this.#followPixelRatio(signal);
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true, signal });
  }

  #resize() {
    const size = [this.clientWidth, this.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    // A box with no area is hidden, and keeps its picture for when it is shown again.
    if (size.includes(0) || size.join() === this.#size.join()) return;
    this.#size = size;
    if (!this.#fluid) return;
    this.#fluid.resize(...size);
    this.#redraw();
    clearTimeout(this.#regridTimer);
    this.#regridTimer = setTimeout(() => this.#whenOpen((fluid) => fluid.regrid()), SETTLING_TIME);
  }

  #redraw() {
    this.#needsDraw = true;
    this.#schedule();
  }

  /** Asks for an animation frame only if something would change on screen. */
  #schedule() {
    if (!this.#fluid) return;
    if (this.#onScreen && !document.hidden && (this.#needsDraw || (!this.#isPaused && this.#isRunning()))) {
      this.#frame ||= requestAnimationFrame((now) => this.#refresh(now));
    } else {
      cancelAnimationFrame(this.#frame);
      [this.#frame, this.#lastFrame] = [0, null];
      this.#fluid.stop_clock();
    }
  }

  #refresh(now) {
    this.#frame = 0;
    const moves = !this.#isPaused && this.#isRunning();
    const seconds = Math.min((now - (this.#lastFrame ?? now)) / 1000, LONGEST_STEP);
    this.#lastFrame = now;
    if (moves) this.#strokes.advance(seconds, this.#fluid);
    if ((moves && this.#fluid.refresh(now)) || this.#needsDraw) this.#draw();
    this.#schedule();
    if (moves && !this.#isRunning()) this.dispatchEvent(new Event("rest"));
  }

  #isRunning() {
    return this.#strokes.isPlaying || this.#fluid.is_running();
  }

  #draw() {
    this.#needsDraw = false;
    this.#fluid.draw(isOn(this, "transparent"));
  }
}

defineProperties(LiquideFluid.prototype);

if (globalThis.customElements && !customElements.get("liquide-fluid")) {
  customElements.define("liquide-fluid", LiquideFluid);
}
