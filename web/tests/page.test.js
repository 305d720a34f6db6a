import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, open, serve } from "./rig.js";

async function openPage(t, query) {
  const page = await open(t, `${await serve(t, SITE)}?opening_burst=false&${query}`);
  await page.until(() => !document.querySelector("nav").hidden);
  return page;
}

test("keys and presets reach the link and the snippet, by keyboard alone", async (t) => {
  const page = await openPage(t, "glow=2");
  await page.keyboard.press("Digit3");
  assert.match(page.url(), /\?opening_burst=false&glow=2&mode=swirl$/);
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const pressed = await page.$$eval("[aria-pressed=true]", (all) => all.map((button) => button.value));
  assert.deepEqual(pressed, ["paint", "swirl"]);
  assert.match(page.url(), /\?mode=swirl&preset=paint$/);
  const snippet = await page.$eval("#snippet", (field) => field.value);
  assert.match(snippet, /<liquide-fluid mode="swirl" preset="paint">/);

  const unnamed = (node) => (node.role === "button" && !node.name) || (node.children ?? []).some(unnamed);
  assert.ok(!unnamed(await page.accessibility.snapshot()));
  assert.ok(await page.$eval("nav", (bar) => bar.scrollWidth <= innerWidth && bar.firstElementChild.offsetWidth >= 43));
});

test("the address is only ever data", async (t) => {
  const page = await openPage(t, new URLSearchParams({ palette: '"><img src=x>', style: "display: none", onfocus: "a" }));
  assert.match(page.messages.splice(0).join(), /"palette"/);
  assert.deepEqual(await page.$eval("liquide-fluid", (fluid) => fluid.getAttributeNames()), ["role", "aria-label", "opening-burst", "palette"]);
  const pasted = await page.$eval("#snippet", ({ value }) =>
    [...new DOMParser().parseFromString(value, "text/html").querySelectorAll("head *, body *")].map((it) => it.localName));
  assert.deepEqual(pasted, ["script", "liquide-fluid"]);
});

test("only an untouched canvas gets a preset's burst, and closing a panel neither paints nor keeps Space", async (t) => {
  const page = await openPage(t, "quality=light");
  await page.$eval("liquide-fluid", (fluid) => {
    Object.assign(seen, { bursts: 0, strokes: 0 });
    fluid.burst = () => seen.bursts++;
    fluid.addEventListener("pointerdown", () => seen.strokes++);
  });
  const counts = () => page.evaluate(() => [seen.bursts, seen.strokes, !!document.querySelector(":popover-open")]);
  await page.keyboard.press("KeyN");
  await page.tap("[popovertarget=modes]");
  assert.deepEqual(await counts(), [1, 0, true]);
  await page.touchscreen.tap(20, 20);
  assert.deepEqual(await counts(), [1, 0, false]);

  await page.click("[popovertarget=modes]");
  await page.keyboard.press("Space");
  assert.deepEqual(await counts(), [2, 0, true]);
  await page.keyboard.press("Escape");
  await page.touchscreen.tap(20, 20);
  await page.keyboard.press("KeyN");
  assert.deepEqual(await counts(), [2, 1, false]);
});
