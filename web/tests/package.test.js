import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { createServer } from "vite";

import { ROOT, SITE, open, openBody, serve } from "./rig.js";

test("it loads at most 400 kB, gzipped, before the first frame", async (t) => {
  const page = await openBody(t, '<liquide-fluid opening-burst="false"></liquide-fluid>');
  const files = page.requests.map((address) => new URL(address).pathname).filter((path) => !/test\.html|icon/.test(path));
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path))).length, 0);
  t.diagnostic(`${Math.round(bytes / 1000)} kB in ${files.length} files`);
  assert.ok(files.includes("/engine_bg.wasm") && bytes <= 400_000);
});

test("the package type-checks, builds and runs in a Vite project elsewhere", async (t) => {
  const project = mkdtempSync(join(tmpdir(), "liquide-"));
  t.after(() => rmSync(project, { recursive: true }));
  const run = (program, ...given) => execFileSync(program, given, { cwd: project, encoding: "utf8" }).trim();
  const write = (name, text) => writeFileSync(join(project, name), text);
  write("package.json", '{ "type": "module" }');
  write("index.html", '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="main.ts"></script>');
  write("main.ts", `import "liquide";
    const fluid = document.createElement("liquide-fluid");
    fluid.set("opening_burst", false);
    fluid.addEventListener("unsupported", (event) => console.error(event.detail.reason));
    // @ts-expect-error: it takes no argument.
    fluid.clear(1);
    document.body.append(fluid);`);
  run("npm", "install", "--offline", "--no-audit", run("npm", "pack", "--silent", SITE));
  const tool = (name) => join(ROOT, "web/node_modules/.bin", name);
  run(tool("tsc"), "--noEmit", "--strict", "--module", "preserve", "main.ts");
  run(tool("vite"), "build");

  const development = await (await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  try {
    for (const address of [await serve(t, join(project, "dist")), development.resolvedUrls.local[0]]) {
      await t.test(address, async (t) => {
        const page = await open(t, address);
        await page.until(() => seen.ready + seen.unsupported.length);
        assert.equal(await page.evaluate(() => seen.ready), 1);
      });
    }
  } finally {
    await development.close();
  }
});
