// <liquide-fluid>: its life, size and frames. The fluid's behaviour is all in the engine.

import { isOn, isSettingName, readAttributes } from "./attributes.js";
import loadEngine, * as engine from "./engine.js";
import { listenToPointers } from "./pointers.js";

// Milliseconds for which a size must last before the grids are resampled, which blurs the picture.
const SETTLING_TIME = 150;
// The GPU is given up after this many lost devices, each within so many milliseconds of the last.
const MOST_LOSSES = 3;
const LOSS_INTERVAL = 30_000;

// The default shape comes from a child. On the host, it would also override `inset` and set the width
// from a given height.
const STYLE = `
  :host { display: block; position: relative; min-height: 0; user-select: none;
    -webkit-user-select: none; }
  :host::before { content: ""; display: block; width: 100%; max-height: 100%; aspect-ratio: 16 / 9; }
  :host([hidden]) { display: none; }
  :host([passive]:not([passive="false"])) { pointer-events: none; }
  canvas, img { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: fill;
    border-radius: inherit; }
  canvas { touch-action: none; }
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
      send: (give) => {
        if (!this.#fluid) return;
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
      this.#shadow.replaceChildren();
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
      graphics = await engine.Graphics.open(canvas, fast, (why) => isCurrent() && this.#recover(why));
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
    this.#shadow.replaceChildren(canvas);
    this.#redraw();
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
    const still = new Image();
    still.alt = "";
    // A transparent one lies over the page's own content, which a picture would hide.
    if (!isOn(this, "transparent")) still.src = new URL("./preview.jpg", import.meta.url).href;
    this.#shadow.replaceChildren(still);
    this.#waiting = null;
    this.dispatchEvent(new CustomEvent("unsupported", { detail: { reason } }));
  }

  #whenOpen(call) {
    if (!this.#fluid) return void this.#waiting?.push(call);
    call(this.#fluid);
    this.#redraw();
  }

  #configure() {
    this.#attributeObserver.takeRecords();
    if (!this.#canvas || !isLoaded) return;
    this.#attributes?.free();
    const report = (name, problem) => this.#report(name, problem);
    this.#attributes = readAttributes(this, this.#reducedMotion.matches, this.#lastGood, report);
    this.#fluid?.configure(this.#attributes);
    this.#redraw();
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
    if (this.#onScreen && !document.hidden && (this.#needsDraw || this.#fluid.is_running())) {
      this.#frame ||= requestAnimationFrame((now) => this.#refresh(now));
    } else {
      cancelAnimationFrame(this.#frame);
      this.#frame = 0;
      this.#fluid.stop_clock();
    }
  }

  #refresh(now) {
    this.#frame = 0;
    if (this.#fluid.refresh(now) || this.#needsDraw) this.#draw();
    this.#schedule();
  }

  #draw() {
    this.#needsDraw = false;
    this.#fluid.draw(isOn(this, "transparent"));
  }
}

if (globalThis.customElements && !customElements.get("liquide-fluid")) {
  customElements.define("liquide-fluid", LiquideFluid);
}
