// Connects the element's autosave to the browser's storage, and finds the picture that a visit opens.

import { settingKey } from "./attributes.js";
import * as storage from "./storage.js";

// The key of `{ id, query }`: the picture on screen and the page's settings. Session storage has it for this tab,
// and local storage for the tab that changed last.
const REOPEN = "liquide reopen";
// Before the gallery, each picture was in this cache, and session storage had its address under the same name.
const OLD_CACHE = "liquide canvases";

/** Why the storage failed, in words for a notice. */
export const storageProblem = (error) =>
  error?.name === "QuotaExceededError"
    ? "The browser's storage is full. Use Save for this picture, or empty the bin."
    : "This browser will not keep pictures. Use Save to have a copy.";

export async function binWithNotice(entry, notify) {
  if (await storage.moveToBin(entry)) notify("The picture is in the gallery's bin");
}

function setReopen(entry, query, places = [sessionStorage, localStorage]) {
  for (const place of places) place.setItem(REOPEN, JSON.stringify({ id: entry?.id, query }));
}

/** Moves the old cache's pictures into the gallery. Each leaves the cache only once the gallery has it. */
async function migrate() {
  if (!(await caches.has(OLD_CACHE))) return;
  const cache = await caches.open(OLD_CACHE);
  for (const { url } of await cache.keys()) {
    const response = await cache.match(url);
    const entry = await storage.write(undefined, await response.arrayBuffer(), true);
    const isOwn = url === sessionStorage.getItem(OLD_CACHE);
    setReopen(entry, response.headers.get("query"), isOwn ? undefined : [localStorage]);
    await cache.delete(url);
  }
}

/**
 * Resolves to the `{ entry, canvas }` that this visit opens, if any. `query` is the address's settings, as pairs.
 * They could spoil a picture, as wind would. So it opens only after a reload, or if it has every one of them.
 */
export async function findPicture(query) {
  // Two tabs that start together would each move every picture.
  await navigator.locks.request(OLD_CACHE, migrate);
  const own = sessionStorage.getItem(REOPEN);
  const last = JSON.parse(own ?? localStorage.getItem(REOPEN));
  const isReload = own && performance.getEntriesByType("navigation")[0]?.type === "reload";
  const settings = new URLSearchParams(last?.query ?? "");
  const suits = isReload || query.every(([key, value]) => settings.get(settingKey(key)) === value);
  // Otherwise a reload of this link would open the picture.
  if (!suits) sessionStorage.removeItem(REOPEN);
  const found = last?.id && suits ? await storage.read(last.id) : undefined;
  return found?.entry.removed ? undefined : found;
}

/**
 * Stores what `fluid` autosaves. `chosen` gives the page's settings, as pairs. `onChange` is called after each
 * batch of changes, with the entry of the lasting picture on screen, if there is one.
 */
export function startAutosave(fluid, { chosen, notify, onChange }) {
  const report = (error) => notify(storageProblem(error), true);
  fluid.autosave({
    async write(entry, canvas, isLasting) {
      try {
        return await storage.write(entry, canvas, isLasting);
      } catch (error) {
        report(error);
        throw error;
      }
    },
    bin: (entry) => binWithNotice(entry, notify).catch(report),
    discard: (entry) => storage.deleteForGood(entry).catch(report),
    reopen(entry) {
      try {
        setReopen(entry, String(new URLSearchParams(chosen())));
      } catch (error) {
        if (entry) report(error);
      }
      onChange(entry);
    },
  });
}
