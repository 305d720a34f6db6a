// The gallery in the browser's IndexedDB. Every change is one transaction, so it happens whole or not at all.
//
// "entries" holds `{ id, version, written, isLasting, isStarred, removed }`, with times in milliseconds since 1970.
// "canvases" holds each one's gzipped bytes, and "thumbnails" a JPEG, so that a list reads neither.
// An entry that a tab has read names a version. If the stored one has another, some other tab has rewritten it.

const STORES = ["entries", "canvases", "thumbnails"];
// Milliseconds for which the bin keeps a picture.
const BIN_TIME = 30 * 24 * 60 * 60 * 1000;
// Of the passing pictures with no star, this many stay out of the bin.
const MOST_PASSING = 12;

// The worker starts now, so that no write has to wait for the network.
const gzipWorker = new Worker(new URL("gzip.js", import.meta.url));
let hasWorkerFailed = false;
gzipWorker.addEventListener("error", () => (hasWorkerFailed = true));
let database;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function openDatabase() {
  const request = indexedDB.open("liquide gallery");
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  return result(request);
}

/** `work` takes the stores by name, and may wait only for their requests. Resolves once it is all stored. */
async function transact(mode, work) {
  database ??= openDatabase();
  const transaction = (await database).transaction(STORES, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
  const working = work(stores).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  return (await Promise.all([working, committed]))[0];
}

function gzip(bytes) {
  const { port1, port2 } = new MessageChannel();
  gzipWorker.postMessage(bytes, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => (data instanceof ArrayBuffer ? resolve(data) : reject(data));
    gzipWorker.onerror = reject;
    if (hasWorkerFailed) reject(new Error("gzip.js did not load"));
  }).finally(() => port1.close());
}

const gunzip = (bytes) => new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
const erase = (stores, id) => Object.values(stores).forEach((store) => store.delete(id));
const newEntry = () => ({ id: crypto.randomUUID(), version: 0 });

/** The stored entry, unless it is gone or has been rewritten since `entry` was read. */
async function unchanged({ entries }, entry) {
  const stored = entry && (await result(entries.get(entry.id)));
  return stored?.version === entry?.version ? stored : undefined;
}

/** Calls `work` with the stores and the stored entry, if that is unchanged. Resolves to whether it was. */
const ifUnchanged = (entry, work) =>
  transact("readwrite", async (stores) => {
    const stored = await unchanged(stores, entry);
    if (stored) await work(stores, stored);
    return Boolean(stored);
  });

/** Every entry, newest first. The bin's limit and the limit on passing pictures are applied first. */
async function tidiedEntries(stores) {
  const all = (await result(stores.entries.getAll())).sort((a, b) => b.written - a.written);
  const passing = all.filter((entry) => !entry.isLasting && !entry.isStarred && !entry.removed);
  for (const entry of passing.slice(MOST_PASSING)) {
    entry.removed = Date.now();
    stores.entries.put(entry, entry.id);
  }
  const isExpired = (entry) => entry.removed && Date.now() - entry.removed > BIN_TIME;
  all.filter(isExpired).forEach((entry) => erase(stores, entry.id));
  return all.filter((entry) => !isExpired(entry));
}

export const list = () => transact("readwrite", tidiedEntries);

/** Resolves to `{ entry, canvas }`, or to undefined if there is no such picture. */
export async function read(id) {
  const [entry, gzipped] = await transact("readonly", ({ entries, canvases }) =>
    Promise.all([result(entries.get(id)), result(canvases.get(id))]));
  return entry && { entry, canvas: await gunzip(gzipped) };
}

/** Replaces the picture of `entry` if that is unchanged, and otherwise adds one. Resolves to the stored entry. */
export async function write(entry, canvas, isLasting) {
  const gzipped = await gzip(canvas);
  return transact("readwrite", async (stores) => {
    const { id, version, isStarred } = (await unchanged(stores, entry)) ?? newEntry();
    const stored = { id, version: version + 1, written: Date.now(), isLasting, isStarred };
    stores.entries.put(stored, id);
    stores.canvases.put(gzipped, id);
    stores.thumbnails.delete(id);
    await tidiedEntries(stores);
    return stored;
  });
}

const amend = (entry, fields) =>
  ifUnchanged(entry, ({ entries }, stored) => entries.put({ ...stored, ...fields }, stored.id));

export const star = (entry, isStarred) => amend(entry, { isStarred });
export const moveToBin = (entry) => amend(entry, { removed: Date.now() });
/** The picture becomes the newest, because a passing one could otherwise go straight back to the bin. */
export const restore = (entry) => amend(entry, { removed: undefined, written: Date.now() });
/** A picture that another tab has meanwhile taken out of the bin stays. */
export const deleteForGood = (entry) =>
  ifUnchanged(entry, (stores, stored) => stored.removed === entry.removed && erase(stores, entry.id));

export async function duplicate({ id }) {
  const { entry, canvas } = await read(id);
  await write(undefined, canvas, entry.isLasting);
}

export const readThumbnail = ({ id }) => transact("readonly", ({ thumbnails }) => result(thumbnails.get(id)));
export const writeThumbnail = (entry, jpeg) => ifUnchanged(entry, ({ thumbnails }) => thumbnails.put(jpeg, entry.id));
