// Lasting pictures in the browser's own storage. Each tab holds one slot, so no tab replaces another's work.

const CACHE = "liquide canvases";
// Milliseconds for which a reloaded tab waits for its old page to let go of the slot.
const HANDOVER_TIME = 2000;

/** Holds a slot until the page closes. Resolves to false if another tab has it. */
function claim(address, options = { ifAvailable: true }) {
  return new Promise((resolve) => {
    const hold = (lock) => {
      resolve(Boolean(lock));
      return lock && new Promise(() => {});
    };
    navigator.locks.request(address, options, hold).catch(() => resolve(false));
  });
}

class Slot {
  #cache;
  #address;
  #writing = Promise.resolve();

  constructor(cache, address) {
    [this.#cache, this.#address] = [cache, address];
    sessionStorage.setItem(CACHE, address);
  }

  /** Stores a picture whole or not at all, with the query of the page's address. With null, it empties the slot. */
  write(canvas, query) {
    const write = () =>
      canvas
        ? this.#cache.put(this.#address, new Response(canvas, { headers: { query } }))
        : this.#cache.delete(this.#address);
    return (this.#writing = this.#writing.then(write, write));
  }
}

export async function newSlot() {
  const address = new URL(`canvases/${crypto.randomUUID()}`, location.href).href;
  await claim(address);
  return new Slot(await caches.open(CACHE), address);
}

/**
 * Returns `{ slot, canvas }`: this tab's picture, or else the newest that no tab has open, or else an empty
 * slot. `suits` takes a picture's query and whether it is this tab's; one that it refuses is left for a later visit.
 */
export async function openSlot(suits) {
  const cache = await caches.open(CACHE);
  const own = sessionStorage.getItem(CACHE);
  const newestFirst = (await cache.keys()).map(({ url }) => url).reverse();
  for (const address of newestFirst.toSorted((a, b) => (b === own) - (a === own))) {
    const query = (await cache.match(address))?.headers.get("query");
    if (!suits(new URLSearchParams(query ?? ""), address === own)) continue;
    if (await claim(address, address === own ? { signal: AbortSignal.timeout(HANDOVER_TIME) } : undefined)) {
      // Its last holder may have written to it meanwhile.
      return { slot: new Slot(cache, address), canvas: await (await cache.match(address))?.arrayBuffer() };
    }
  }
  return { slot: await newSlot() };
}
