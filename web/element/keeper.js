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
  /** The copy that is on its way. One that is no longer wanted finds another value here. */
  #download = null;

  constructor(onKeep) {
    this.#onKeep = onKeep;
  }

  /** From now on it follows `fluid`, whose picture needs no copy yet. With null it follows none. */
  follow(fluid) {
    this.postpone();
    [this.#fluid, this.#revision, this.#download] = [fluid, fluid?.revision(), null];
  }

  forget() {
    this.#download = null;
    if (this.canvas) this.#hold(null);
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
    if (this.#download) return this.keepIn(POLL_INTERVAL);
    // The picture as it was is worth more than what ambient has made of it.
    if (this.canvas && this.#fluid.get("ambient") === "true") return;
    const download = (this.#download = this.#fluid.save_canvas());
    this.#revision = this.#fluid.revision();
    if (!download) return this.forget();

    let bytes;
    while (download === this.#download && !(bytes = download.bytes())) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
    }
    download.free();
    if (!bytes) return;
    this.#download = null;
    this.#hold(bytes);
  }

  /** The listener gets a buffer of its own, which it may transfer. */
  #hold(bytes) {
    this.canvas = bytes;
    this.#onKeep(bytes && bytes.slice().buffer);
  }
}
