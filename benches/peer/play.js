// Plays a scene's strokes in the peer, Pavel Dobryakov's WebGL fluid, and prints its frame time as JSON.
//
//     node play.js SCENE [--options JSON] [--png FILE]
//
// Chromium opens a window, because without one it draws with SwiftShader and not with the system's
// driver. With no display, run it under `xvfb-run`. `CHROMIUM` may name the browser.

import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import puppeteer from "puppeteer-core";
import { parse } from "smol-toml";

const FRAMES_A_SECOND = 60;
/** liquide's grids at full quality, its number of pressure passes, and the effects of its default look. */
const LIKE_LIQUIDE = {
  SIM_RESOLUTION: 128,
  DYE_RESOLUTION: 768,
  PRESSURE_ITERATIONS: 16,
  CURL: 32,
  BLOOM: true,
  SHADING: true,
  SUNRAYS: false,
  // Only the scene's strokes add dye.
  IMMEDIATE: false,
  TRIGGER: "click",
};

/** Where a stroke is at `time`, in pixels. Before it starts and after it ends, it is nowhere. */
function touchAt({ points }, time, [width, height]) {
  for (let index = 1; index < points.length; index++) {
    const [[start, ...from], [end, ...to]] = [points[index - 1], points[index]];
    if (start <= time && time <= end && start < end) {
      const along = (axis) => from[axis] + ((to[axis] - from[axis]) * (time - start)) / (end - start);
      return { pageX: along(0) * width, pageY: along(1) * height };
    }
  }
}

/** One touch event for each frame. The peer numbers fingers by their order, so any change restarts them all. */
function touchEvents({ stroke: strokes = [], duration, size }) {
  const events = [];
  let fingersBefore = "";
  for (let frame = 0; frame <= Math.round(duration * FRAMES_A_SECOND); frame++) {
    const touches = strokes.flatMap((stroke, identifier) => {
      const touch = touchAt(stroke, frame / FRAMES_A_SECOND, size);
      return touch ? [{ identifier, ...touch }] : [];
    });
    const fingers = String(touches.map((touch) => touch.identifier));
    events.push({ type: fingers === fingersBefore ? "touchmove" : "touchstart", touches });
    fingersBefore = fingers;
  }
  return events;
}

/** Runs in the page. It replaces the peer's clock and its frame callback, so no frame waits for the display. */
function play(options, events, frameMilliseconds, wantsPicture) {
  const clock = { now: 0, onFrame: null };
  Date.now = () => clock.now;
  window.requestAnimationFrame = (callback) => (clock.onFrame = callback);
  // The golden ratio's multiples give the peer varied colours that are the same in every run.
  let draws = 0;
  Math.random = () => (++draws * 0.618034) % 1;

  const canvas = document.querySelector("canvas");
  WebGLFluid(canvas, options);
  const gl = canvas.getContext("webgl2");
  // Chromium's `finish` does not wait for the GPU. Reading a pixel does.
  const waitForGpu = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  waitForGpu();

  const times = [];
  for (const { type, touches } of events) {
    const started = performance.now();
    canvas.dispatchEvent(Object.assign(new Event(type), { targetTouches: touches }));
    clock.onFrame();
    waitForGpu();
    times.push(performance.now() - started);
    clock.now += frameMilliseconds;
  }
  const adapter = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
  return { adapter, times, picture: wantsPicture ? canvas.toDataURL() : null };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { options: { type: "string", default: "{}" }, png: { type: "string" } },
});
const scene = parse(await readFile(positionals[0], "utf8"));
const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  headless: false,
  args: ["--use-angle=gl", "--ignore-gpu-blocklist", "--disable-gpu-watchdog", "--disable-component-update", ...sandbox],
  defaultViewport: { width: scene.size[0], height: scene.size[1] },
  protocolTimeout: 0,
});
try {
  const [page] = await browser.pages();
  await page.setContent('<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>');
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("webgl-fluid") });
  const options = { ...LIKE_LIQUIDE, ...JSON.parse(values.options) };
  const script = [options, touchEvents(scene), 1000 / FRAMES_A_SECOND, Boolean(values.png)];
  const { adapter, times, picture } = await page.evaluate(play, ...script);
  if (values.png) {
    await writeFile(values.png, picture.split(",")[1], "base64");
  }
  // The median leaves out the first frames, in which the driver compiles shaders.
  const median = times.sort((a, b) => a - b)[times.length >> 1];
  console.log(JSON.stringify({ adapter, frames: times.length, frame_ms: { median } }));
} finally {
  await browser.close();
}
