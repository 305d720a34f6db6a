// Brings back the visitor's lasting picture, and stores it whenever it changes.

import { newSlot, openSlot } from "./slots.js";

/** Starts to read, while the engine loads. A link with a look of its own gets only a picture of its preset. */
export function findPicture(query) {
  const preset = query.size ? (query.get("preset") ?? "default").toLowerCase() : undefined;
  // A browser that refuses its storage says so again at the first write.
  return openSlot(preset).catch(() => ({}));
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
    const preset = fluid.get("preset");
    try {
      slot ??= newSlot();
      await (await slot).write(detail.canvas, preset);
    } catch {
      report("This browser will not keep the picture. Use Save to have a copy.");
    }
  });
  return isBack;
}
