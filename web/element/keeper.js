// Holds a copy of a lasting picture in memory, where it outlives the GPU's device.

// Milliseconds between looks at a copy that is on its way.
const POLL_INTERVAL = 30;

export class Keeper {
  /** The latest copy, or null while the picture is a passing one. */
  canvas = null;
  #onKeep;
  #fluid = null;
  /** The fluid's revision when the latest copy began. */
  #revision = null;
  #timer = 0;
  #isCopying = false;

  constructor(onKeep) {
    this.#onKeep = onKeep;
  }

  /** From now on it follows `fluid`, whose picture needs no copy yet. With null it follows none. */
  follow(fluid) {
    this.postpone();
    [this.#fluid, this.#revision] = [fluid, fluid?.revision()];
  }

  /** Makes a copy in this many milliseconds, if the picture has changed. */
  keepIn(delay) {
    this.postpone();
    if (this.#fluid && this.#fluid.revision() !== this.#revision) this.#timer = setTimeout(() => this.#keep(), delay);
  }

  /** Calls off the copy that `keepIn` asked for. */
  postpone() {
    clearTimeout(this.#timer);
  }

  async #keep() {
    if (this.#isCopying) return this.keepIn(POLL_INTERVAL);
    const fluid = this.#fluid;
    const download = fluid.save_canvas();
    this.#revision = fluid.revision();
    // Ambient makes any dye fade. The picture as it was before is worth more.
    if (!download && (!this.canvas || fluid.get("ambient") === "true")) return;

    let bytes = null;
    this.#isCopying = true;
    while (download && fluid === this.#fluid && !(bytes = download.bytes())) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
    }
    this.#isCopying = false;
    download?.free();
    if (fluid === this.#fluid) this.#onKeep((this.canvas = bytes));
  }
}
