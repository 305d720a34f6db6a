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
