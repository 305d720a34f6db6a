// The page to play on. What comes from the address goes only into settings and text.

import { presets, settingKeys } from "./liquide.js";

const MODES = ["flow", "bloom", "swirl", "zen"];
const FLAMES = ["off", "blue", "orange"];
// What stays when another preset is chosen.
const KEPT = ["mode", "flame", "ambient", "quality"];
// Milliseconds for which a notice shows.
const NOTICE_TIME = 2200;

const $ = (selector) => document.querySelector(selector);
const fluid = $("liquide-fluid");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** The settings that differ from the preset's, and the preset. */
const chosen = new Map();
let presetNames = [];
let noticeTimer;
/** Whether the canvas holds strokes of the visitor's own. */
let isDrawnOn = false;

function notify(text, lasting = false) {
  $("#status").textContent = text;
  clearTimeout(noticeTimer);
  if (!lasting) noticeTimer = setTimeout(() => ($("#status").textContent = ""), NOTICE_TIME);
}

const isAmbient = () => fluid.get("ambient") === "true" || chosen.get("ambient") === "true";

function choose(key, value) {
  // A link's own values would keep a preset from looking like its picture.
  for (const other of [...chosen.keys()].filter((it) => key === "preset" && !KEPT.includes(it))) {
    chosen.delete(other);
    fluid.removeAttribute(other.replaceAll("_", "-"));
  }
  chosen.set(key, value);
  fluid.set(key, value);
  history.replaceState(null, "", `?${new URLSearchParams([...chosen])}`);
  showChoices();
  notify(`${key}: ${{ true: "on", false: "off" }[value] ?? value}`);
  // A new look shows only in new dye, but a burst would tear up a drawing.
  const mayBurst = !isDrawnOn && !reducedMotion.matches && fluid.get("brush") !== "pen";
  if (key === "preset" && mayBurst) fluid.burst();
}

function showChoices() {
  for (const button of document.querySelectorAll("[data-key]")) {
    button.ariaPressed = fluid.get(button.dataset.key) === button.value;
  }
  $("[data-do=ambient]").ariaPressed = isAmbient();
  $("[data-do=flame]").ariaPressed = fluid.get("flame") !== "off";
  $("[data-do=flame] small").textContent = fluid.get("flame");
  $("#link").value = location.href;
  // The browser writes the markup, and so escapes every value.
  const script = Object.assign(document.createElement("script"), { type: "module" });
  script.setAttribute("src", new URL("liquide.js", location.href));
  const element = document.createElement("liquide-fluid");
  chosen.forEach((value, key) => element.setAttribute(key.replaceAll("_", "-"), value));
  $("#snippet").value = `${script.outerHTML}\n${element.outerHTML}`;
}

const after = (list, value, step = 1) => list.at((list.indexOf(value) + step) % list.length);

const actions = {
  burst: () => fluid.burst(),
  clear() {
    fluid.clear();
    isDrawnOn = false;
  },
  flame: () => choose("flame", after(FLAMES, fluid.get("flame"))),
  ambient() {
    choose("ambient", String(!isAmbient()));
    if (isAmbient() && fluid.get("ambient") !== "true") notify("It stays still, as your system asks for less motion");
  },
  nextPreset: (event) => choose("preset", after(presetNames, fluid.get("preset"), event.shiftKey ? -1 : 1)),
  fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  async save() {
    const href = URL.createObjectURL(await fluid.picture());
    Object.assign(document.createElement("a"), { href, download: "liquide.png" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    notify("Saved liquide.png");
  },
};
const KEYS = { " ": "burst", 5: "flame", a: "ambient", c: "clear", f: "fullscreen", n: "nextPreset", s: "save" };

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // Digits go by their place, so that they work unshifted on AZERTY.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  if (event.target.matches("input, textarea") || (key === " " && event.target.matches("button"))) return;
  if (MODES[key - 1]) choose("mode", MODES[key - 1]);
  else actions[KEYS[key]]?.(event);
}

async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    notify("Copied");
  } catch {
    notify("It is selected: copy it by hand");
  }
}

function handleClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  // A clicked button would keep the focus and take Space. One pressed by key has a `detail` of 0.
  if (event.detail) button.blur();
  const { key, do: action, copy: field } = button.dataset;
  if (key) choose(key, button.value);
  if (action) actions[action](event);
  if (field) copy($(`#${field}`));
}

function addPreset({ name, about }) {
  const button = Object.assign(document.createElement("button"), { value: name, title: about });
  button.dataset.key = "preset";
  button.append(Object.assign(new Image(), { loading: "lazy", alt: "", src: `thumbnails/${name}.jpg` }), name);
  $("#presets").append(button);
}

fluid.addEventListener("unsupported", ({ detail }) => {
  $("nav").hidden = true;
  const advice = detail.reason.startsWith("the engine did not load")
    ? "Check the connection, and reload the page."
    : "Try a current Chrome, Edge, Safari or Firefox.";
  notify(`This is a still picture, because ${detail.reason}. ${advice}`, true);
});
const ready = new Promise((resolve) => fluid.addEventListener("ready", resolve));

const keys = await settingKeys();
for (const [name, value] of new URLSearchParams(location.search)) {
  const key = name.replaceAll("-", "_");
  if (keys.includes(key)) chosen.set(key, value);
}
chosen.forEach((value, key) => fluid.set(key, value));

await ready;
const all = await presets();
presetNames = all.map(({ name }) => name);
all.forEach(addPreset);
showChoices();
$("[data-do=fullscreen]").hidden = !document.fullscreenEnabled;
$("nav").hidden = false;
notify("Drag to stir", true);
addEventListener("keydown", handleKey);
addEventListener("click", handleClick);
fluid.addEventListener("pointerdown", () => {
  isDrawnOn = true;
  notify("");
  document.body.classList.add("drawing");
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => document.body.classList.remove("drawing"));
}
