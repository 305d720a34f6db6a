// Brings back the visitor's lasting picture, and stores it whenever it changes.

import { settingKey } from "./attributes.js";
import { newSlot, openSlot } from "./slots.js";

/**
 * Starts to read, while the engine loads. `query` is the address's settings, as pairs. They could spoil a
 * picture, as wind would. So one opens only after a reload, or for an address with no setting that the picture lacks.
 */
export function findPicture(query) {
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const suits = (stored, isOwn) =>
    (isOwn && isReload) || query.every(([key, value]) => stored.get(settingKey(key)) === value);
  // A browser that refuses its storage says so again at the first write.
  return openSlot(suits).catch(() => ({}));
}

/** Takes what `findPicture` found. Returns whether a picture came back. */
export async function keepPictures(fluid, { slot, canvas }, report) {
  let isBack = Boolean(canvas);
  try {
    if (canvas) await fluid.restore(canvas);
  } catch (error) {
    // It stays in its slot, for a release that can open it.
    [slot, isBack] = [undefined, false];
    report(`Your last picture cannot open, because ${error.message}`);
  }
  fluid.addEventListener("keep", async ({ detail }) => {
    const query = new URLSearchParams(location.search);
    try {
      slot ??= newSlot();
      await (await slot).write(detail.canvas, String(query));
    } catch {
      report("This browser will not keep the picture. Use Save to have a copy.");
    }
  });
  return isBack;
}
