import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, decode, open, openBody, rests, serve, share } from "./rig.js";

const PAPER = "preset=ink&palette=red&idle_after=0&quality=light";
const isRed = ([red, green]) => red > 100 && red > 1.5 * green;
const inside = (page, script) => page.$eval("liquide-fluid", script);
const picture = async (page) =>
  decode(await inside(page, async (fluid) => [...new Uint8Array(await (await fluid.picture()).arrayBuffer())]));
const hasLoaded = () => !document.querySelector("nav").hidden;
const notice = (page) => page.$eval("#status", (status) => status.textContent);

async function draw(page, y) {
  const finger = await page.touchscreen.touchStart(60, y);
  await finger.move(260, y);
  await finger.end();
  await rests(page);
}

async function visit(t, address) {
  const page = await open(t, address);
  await page.until(hasLoaded);
  return page;
}

async function reload(page) {
  await page.reload();
  await page.until(hasLoaded);
}

const storedCount = (count) => `caches.open("liquide canvases").then((it) => it.keys()).then((it) => it.length === ${count})`;

test("an element's lasting picture outlives its device and keeps its shape, and nothing is stored", async (t) => {
  const page = await openBody(t, `<liquide-fluid preset="ink" palette="red" idle-after="0" quality="light"
    style="position: fixed; inset: 0"></liquide-fluid><script>addEventListener("keep", ({ detail }) => (seen.kept = detail.canvas?.transfer() ?? seen.kept), true)</script>`);
  await draw(page, 90);
  await page.until(() => !!seen.kept);
  const before = await picture(page);
  assert.ok((await share(page, [60, 80, 200, 20], isRed)) > 0.05);

  await page.evaluate(() => seen.devices[0].destroy());
  await page.until(() => seen.ready === 2);
  assert.ok(before.data.equals((await picture(page)).data));

  await page.setViewport({ width: 240, height: 320, hasTouch: true });
  await rests(page);
  // The line was 3/8 of the way down a canvas that is now 180 pixels high, in the middle of the screen.
  assert.ok((await share(page, [45, 130, 150, 15], isRed)) > 0.05);
  assert.ok(before.data.equals((await picture(page)).data));

  const stores = () => Promise.all([caches.keys(), indexedDB.databases()]).then((it) => it.flat().length + localStorage.length);
  assert.equal(await page.evaluate(stores), 0);
  await assert.rejects(inside(page, (fluid) => fluid.restore(new ArrayBuffer(9))), /damaged/);

  await inside(page, (fluid) => (fluid.clear(), fluid.restore(seen.kept)));
  assert.ok(before.data.equals((await picture(page)).data));
});

test("the page brings a drawing back after a reload and with no link, until it is cleared", async (t) => {
  const site = await serve(t, SITE);
  const page = await visit(t, `${site}?${PAPER}`);
  await draw(page, 90);
  await page.until(storedCount(1));
  const before = await picture(page);

  await reload(page);
  assert.ok(before.data.equals((await picture(page)).data));
  await page.goto(site);
  await page.until(hasLoaded);
  assert.ok(before.data.equals((await picture(page)).data));
  assert.match(page.url(), /preset=ink/);

  await page.tap("[data-do=clear]");
  await page.until(storedCount(0));
  await page.tap("[data-do=undo]");
  await page.until(storedCount(1));
  await page.keyboard.press("KeyA");
  await page.tap("[data-do=clear]");
  await page.until(storedCount(0));
});

test("neither a second tab nor a link with other settings replaces a kept drawing", async (t) => {
  const site = await serve(t, SITE);
  const first = await visit(t, `${site}?${PAPER}`);
  await draw(first, 90);
  await first.until(storedCount(1));
  const before = await picture(first);

  const second = await visit(t, `${site}?${PAPER}`);
  assert.equal(await share(second, [0, 60, 320, 60], isRed), 0);
  await draw(second, 130);
  await second.until(storedCount(2));

  await first.bringToFront();
  await first.goto(`${site}?preset=ink&wind=0.3`);
  await first.until(hasLoaded);
  assert.equal(await notice(first), "Drag to stir");
  await first.goto(`${site}?${PAPER}`);
  await first.until(hasLoaded);
  assert.ok(before.data.equals((await picture(first)).data));
});

test("a kept picture that cannot open is reported and left alone, and so is a refused write", async (t) => {
  const page = await visit(t, `${await serve(t, SITE)}?${PAPER}`);
  await page.evaluate(async () => {
    const newer = new Response(new Uint8Array([1, 0, 0, 0, 57]), { headers: { query: location.search } });
    await (await caches.open("liquide canvases")).put("canvases/newer", newer);
  });
  await reload(page);
  assert.match(await notice(page), /from a newer liquide/);
  await draw(page, 130);
  await page.until(storedCount(2));

  await page.evaluate(() => (Cache.prototype.put = () => Promise.reject(new Error("full"))));
  await draw(page, 100);
  await page.until(() => /will not keep/.test(document.querySelector("#status").textContent));
});
