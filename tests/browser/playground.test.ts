import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { build, createServer, preview, type PreviewServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createEngine, optimize } from "windlass/wasm";
import { lineOf } from "../report/inputs.js";
import { assemble, DECLARED, KERNEL } from "../report/modules.js";
import { samplesOf } from "../support/manual.js";
import { faintTexts, heightOf, IS_FIREFOX, tabTo, textsOf, usePages } from "./pages.js";

const root = fileURLToPath(new URL("../../playground", import.meta.url));
const outDir = mkdtempSync(join(tmpdir(), "windlass-"));
const config = { root, logLevel: "error", build: { outDir } } as const;
const sample = (name: string) => readFileSync(join(root, "samples", name), "utf8");
const open = usePages();
let server: PreviewServer;

beforeAll(async () => {
  await build(config);
  server = await preview({ ...config, preview: { port: 0 } });
});
afterAll(async () => {
  await server?.close();
  rmSync(outDir, { recursive: true });
});

const settled = (page: Page) => page.waitForSelector('#output[aria-busy="false"]', { timeout: 60_000 });
const remarks = async (page: Page) => (await textsOf(page, ".remark")).join("\n");

async function openTab(tab: string, options?: BrowserContextOptions, address = server.resolvedUrls!.local[0]) {
  const page = await open(`${address}#${tab}`, options);
  await settled(page);
  return page;
}

/** Pastes the text over the editor's. */
async function paste(page: Page, text: string, editor = "#editor") {
  await page.focus(`${editor} .cm-content`);
  await page.keyboard.press("ControlOrMeta+a");
  await page.locator(`${editor} .cm-content`).evaluate((content, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    content.dispatchEvent(
      Object.defineProperty(new Event("paste", { cancelable: true }), "clipboardData", { value: clipboardData }),
    );
  }, text);
}

async function type(page: Page, text: string, editor?: string) {
  await paste(page, text, editor);
  await settled(page);
}

async function drop(page: Page, name: string, bytes: Uint8Array) {
  await page.locator("#editor .cm-content").evaluate(
    (content, [fileName, numbers]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(numbers)], fileName));
      content.dispatchEvent(
        Object.defineProperty(new Event("drop", { cancelable: true }), "dataTransfer", { value: dataTransfer }),
      );
    },
    [name, [...bytes]] as const,
  );
}

const offered = (page: Page) =>
  page.locator("#download a[href]").evaluate(async ({ href, download }: HTMLAnchorElement) => ({
    download,
    bytes: [...new Uint8Array(await (await fetch(href)).arrayBuffer())],
  }));

test("it opens with a module, whose text and declarations can be edited", async () => {
  const page = await openTab("");
  expect(await page.textContent(".out")).toMatch(/call \$exp.*loop/s);
  await type(page, "", "#declarations");
  expect(await page.textContent(".out")).toMatch(/loop.*call \$exp/s);
  expect(await remarks(page)).toContain('what "Math.exp" reads and writes in the option imports');
  await type(page, '{\n"inBounds": ["max"]}', "#declarations");
  expect(await page.textContent("#fault")).toMatch(/^Declarations, line 2: inBounds names "max"/);
  expect(await page.locator("#download a[href]").count()).toBe(0);
  await type(page, sample("mix.wat").replace("f64.add", "i32.add"));
  expect(await page.textContent("#fault")).toMatch(`Line ${lineOf(sample("mix.wat"), "f64.add")}: type mismatch`);
});

test("a file that is dropped is optimized from its bytes, outlasts a reload, and can be downloaded", async () => {
  const page = await openTab("mir");
  const bytes = assemble(KERNEL);
  await drop(page, "notes.wasm", Buffer.from("no module"));
  await page.waitForSelector("#fault >> text=notes.wasm: at offset 0");
  await drop(page, "kernel.wasm", bytes);
  await page.waitForSelector("h2 >> text=fill");
  expect(await page.textContent("#editor")).toContain("(func $fill");
  await type(page, JSON.stringify(DECLARED), "#declarations");
  await page.reload();
  expect(await offered(page)).toEqual({
    download: "kernel.opt.wasm",
    bytes: [...optimize(createEngine(), bytes, DECLARED)],
  });
});

test("the kernel runs both ways, with the same results, and both times are shown", async () => {
  const page = await openTab("wasm");
  expect(await page.textContent("#verdict")).toContain("same results");
  for (const time of await textsOf(page, "#written, #optimized")) expect(time).toMatch(/^\d+\.\d ms$/);
  await type(page, sample("kernel.js").replace('effects: "none",', ""));
  expect(await remarks(page)).toContain(`the call at line ${lineOf(sample("kernel.js"), "f.call(exp")}`);
});

test("a declaration that is not true shows as different results, in an imported memory or the module's own", async () => {
  const page = await openTab("wasm");
  const untrue = sample("kernel.js").replace("f64.store(state, i32.const(64)", "f64.store(state, i32.const(8)");
  await type(page, untrue);
  expect(await page.textContent("#verdict b")).toBe("The results differ");
  const own = (text: string) =>
    text.replace(
      'importMemory("env", "memory");',
      "memory({ initial: 4 }); module.data(new Uint8Array(0x20000).map((_, at) => (at % 8 == 7 ? 63 : 224 + (at % 13))), { offset: 0 });",
    );
  await type(page, own(untrue));
  expect(await page.textContent("#verdict b")).toBe("The results differ");
  await type(page, own(sample("kernel.js")));
  expect(await page.textContent("#verdict")).toContain("same results");
});

test("without `inBounds`, the view says what that costs and how to mend it", async () => {
  const page = await openTab("wasm");
  for (const region of ["knobs", "state"]) {
    await paste(page, sample("kernel.js").replace(`"${region}", { inBounds: true }`, `"${region}"`));
    await page.waitForSelector(`.hint >> text=If no access to "${region}" ever traps`);
    expect(await remarks(page)).toMatch(/as a copy of \d+ instructions, since the load at line \d+ may trap/);
    expect(await page.textContent(".function header")).toMatch(/Instructions: 2\d → 3\d/);
    expect(await textsOf(page, ".is-same .remark.changed b")).not.toContain("fold");
  }
});

test("the README's example runs, in whichever Wasm tab it is pasted", async () => {
  const { code, output = "" } = samplesOf("README.md")[0];
  const page = await openTab("");
  await type(page, code);
  expect([await page.isVisible("#fault"), await page.isVisible(".code")]).toEqual([false, true]);
  expect(await page.textContent("#notes")).toBe(output.trim());
});

test.each([
  ["mir", "tint.mir", "(ptr %pixels", "(ptr noalias %pixels", "may be overwritten"],
  ["custom", "custom.js", "8], { memory: data", "8], { memory: settings", "may be overwritten"],
  ["ir", "device.ll", "81985529216486895", "7046029254386353132", "not hoisted"],
])("%s: the view follows an edit", async (tab, file, from, to, remark) => {
  const page = await openTab(tab);
  expect(await remarks(page)).toContain(remark);
  await type(page, sample(file).replace(from, to));
  expect(await page.isVisible("#fault")).toBe(false);
  expect(await remarks(page)).not.toContain(remark);
});

test.each([
  [
    "mir",
    "tint.mir",
    [
      ["CBZW", "CBZZ", 'unknown opcode "CBZZ"'],
      [
        "%again:gpr32 = MADDWrrr %a, %b, $wzr",
        "%ab:gpr32 = COPY %a\n    %again:gpr32 = COPY %b",
        "%ab is defined twice",
      ],
    ],
  ],
  ["ir", "device.ll", [["%c = add", "%c = sum", "sum"]]],
  [
    "custom",
    "custom.js",
    [
      ['"mul", [gain', '"mull", [gain', 'unknown opcode "mull"'],
      ["test.phi()", "test.phi(]", 'Unexpected "]"'],
      ['exit.emit("return")', 'exit.emit("return", [sum])', "domina"],
    ],
  ],
  [
    "wasm",
    "kernel.js",
    [
      ["f64.neg(cutoff)", "f64.neg(count)", "f64.neg"],
      ['"state", {', '"state, {', "Unterminated string"],
      ["const volume", "const cutoff", "'cutoff' has already been declared"],
      ["const pole", "const pole: Value", "no type annotations"],
      ["const exp", 'import fs from "node:fs"; const exp', '"node:fs" cannot be imported here'],
      ["f64.neg(cutoff)", "f64.neg(cutof)", "cutof is not defined"],
      ["offset: 0x10000", "offset: 0x100000", "traps as it is written"],
    ],
  ],
])("%s: each error is shown at its line, and the passes stay, until Reset", async (tab, file, errors) => {
  const page = await openTab(tab);
  for (const [from, to, message] of errors) {
    await type(page, sample(file).replace(from, to));
    expect(await page.textContent("#fault")).toMatch(new RegExp(`^Line ${lineOf(sample(file), from)}: .*${message}`));
    expect(await page.textContent(".cm-line:has(.cm-lintRange-error)")).toContain(to.split("\n")[0]);
    expect(await page.locator("#passes input").count()).toBeGreaterThan(0);
  }
  await page.click("#reset");
  await settled(page);
  expect(await page.isVisible("#fault")).toBe(false);
});

test("the passes, the chosen pass and the scroll position outlast an edit, another tab and a reload", async () => {
  const page = await openTab("mir", { viewport: { width: 1440, height: 480 } });
  await page.uncheck("#passes >> text=licm");
  await settled(page);
  expect(await textsOf(page, ".remark b")).not.toContain("licm");
  await page.selectOption(".function select", "cse");
  await page.locator(".code").evaluate((code) => code.scrollTo(0, 90));
  const state = async () => [
    await page.textContent("h2"),
    await page.isChecked("#passes >> text=licm"),
    await page.inputValue(".function select"),
    await page.locator(".code").evaluate((code) => Math.round(code.scrollTop)),
  ];
  await type(page, sample("tint.mir").replaceAll("tint", "shade"));
  expect(await state()).toEqual(["shade", false, "cse", 90]);
  await page.click("text=Custom target");
  await page.waitForSelector("h2 >> text=scale");
  expect(await state()).toEqual(["scale", true, "", 0]);
  await page.click("#tabs >> text=MIR");
  await page.waitForSelector("h2 >> text=shade");
  expect(await state()).toEqual(["shade", false, "cse", 90]);
  await page.reload();
  await settled(page);
  expect(await state()).toEqual(["shade", false, "cse", 90]);
});

test("each window keeps its own text, and one that cannot be kept says so", async () => {
  const first = await openTab("mir");
  await type(first, sample("tint.mir").replaceAll("tint", "first"));
  const second = await first.context().newPage();
  await second.goto(first.url());
  await second.waitForSelector("h2 >> text=first");
  await type(second, sample("tint.mir").replaceAll("tint", "second"));
  await first.reload();
  expect(await first.textContent("h2")).toBe("first");
  expect(await second.isVisible("#unsaved")).toBe(false);
  await paste(second, `# ${"x".repeat(998)}\n`.repeat(6000));
  expect(await second.isVisible("#unsaved")).toBe(true);
});

test.each([
  [390, 700],
  [844, 390],
])("at %i by %i a long error leaves room for the editor and the view", async (width, height) => {
  const page = await openTab("custom", { viewport: { width, height } });
  await type(page, 'throw new Error("long ".repeat(2000));');
  expect(await heightOf(page, "#editor")).toBeGreaterThan(180);
  expect(await heightOf(page, ".code")).toBeGreaterThan(250);
  expect(await page.evaluate(() => document.body.scrollWidth)).toBeLessThanOrEqual(width);
});

test.skipIf(IS_FIREFOX).each(["light", "dark"] as const)(
  "all text has enough contrast in the %s scheme",
  async (colorScheme) => {
    const page = await openTab("", { colorScheme });
    expect(await faintTexts(page)).toEqual([]);
    await page.click("text=Wasm builder");
    await page.waitForSelector("#verdict b");
    expect(await faintTexts(page)).toEqual([]);
    await type(page, sample("kernel.js").replace("neg(cutoff)", "neg(count)"));
    expect(await faintTexts(page)).toEqual([]);
  },
);

test("the keyboard reaches the passes, both editors, the download and the view in a few presses", async () => {
  const page = await openTab("");
  await page.focus("#reset");
  expect(await tabTo(page, "#passes")).toBe(1);
  for (const key of ["ArrowRight", "Space"]) await page.keyboard.press(key);
  expect(await page.locator("#passes input").nth(1).isChecked()).toBe(false);
  await settled(page);
  for (const next of ["#editor", "#declarations", "#download", ".views"])
    expect(await tabTo(page, next)).toBeLessThan(3);
  expect(await tabTo(page, ".code")).toBeLessThan(8);
});

test("a line number in the view selects that line of the input", async () => {
  const page = await openTab("mir");
  await page.click(".row:has(.missed) .before .line-number");
  expect(await page.evaluate(() => String(getSelection()))).toContain("%limit:gpr64 = LDRXui");
});

test("a loop without end marks the view as out of date, gives way to the next edit, and is stopped otherwise", async () => {
  const page = await openTab("custom");
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await paste(page, "for (;;);");
  await page.clock.runFor(1000);
  await page.waitForSelector("#status >> text=out of date");
  await paste(page, sample("custom.js").replace('"scale"', '"mended"'));
  // The limit is far off, so only the edit can have ended the loop.
  await page.clock.runFor(1000);
  await page.waitForSelector("h2 >> text=mended");
  expect(await page.isVisible("#status")).toBe(false);
  await paste(page, "for (;;);");
  await page.clock.runFor(11_000);
  expect(await page.textContent("#fault")).toContain("Does every loop end?");
});

test("the server of `npm run playground` works too", async () => {
  const development = await (await createServer({ ...config, server: { port: 0, watch: null } })).listen();
  onTestFinished(() => development.close());
  const page = await openTab("custom", {}, development.resolvedUrls!.local[0]);
  expect(await remarks(page)).toContain(`the store at line ${lineOf(sample("custom.js"), '"store", [')}`);
  await page.click("text=Wasm module");
  await page.waitForSelector("#download a[href]");
});
