import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build, createServer, preview, type PreviewServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { lineOf } from "../report/inputs.js";
import { textsOf, usePages } from "./chromium.js";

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

async function openTab(tab: string, address = server.resolvedUrls!.local[0]) {
  const page = await open(`${address}#${tab}`);
  await settled(page);
  return page;
}

async function type(page: Page, text: string) {
  await page.click(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  // The editor may notice the text only later, and until then the page looks settled.
  await page.locator("#output").evaluate((output) => (output.ariaBusy = "true"));
  await page.keyboard.insertText(text);
  await settled(page);
}

test("the kernel runs both ways, with the same results, and both times are shown", async () => {
  const page = await openTab("wasm");
  expect(await page.textContent("#verdict")).toContain("same results");
  for (const time of await textsOf(page, "#written, #optimized")) expect(time).toMatch(/^\d+\.\d ms$/);
  await type(page, sample("kernel.js").replace('effects: "none",', ""));
  expect(await remarks(page)).toContain(`the call at line ${lineOf(sample("kernel.js"), "f.call(exp")}`);
});

test("a declaration that is not true shows as different results", async () => {
  const page = await openTab("wasm");
  await type(page, sample("kernel.js").replace("f64.store(state, i32.const(64)", "f64.store(state, i32.const(8)"));
  expect(await page.textContent("#verdict b")).toBe("The results differ");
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
  ["mir", "tint.mir", "CBZW", "CBZZ", 'unknown opcode "CBZZ"'],
  ["ir", "device.ll", "%c = add", "%c = sum", "sum"],
  ["custom", "custom.js", '"mul", [gain', '"mull", [gain', 'unknown opcode "mull"'],
  ["custom", "custom.js", "test.phi()", "test.phi(]", "Unexpected token"],
  ["wasm", "kernel.js", "f64.neg(cutoff)", "f64.neg(count)", "f64.neg"],
])("%s: an error is shown at its line, until Reset (%#)", async (tab, file, from, to, message) => {
  const page = await openTab(tab);
  await type(page, sample(file).replace(from, to));
  expect(await page.textContent("#fault")).toMatch(new RegExp(`^Line ${lineOf(sample(file), from)}: .*${message}`));
  expect(await page.textContent(".cm-line:has(.cm-lintRange-error)")).toContain(to);
  await page.click("#reset");
  await settled(page);
  expect(await page.isVisible("#fault")).toBe(false);
});

test("passes can be switched off, and each tab keeps its text", async () => {
  const page = await openTab("mir");
  await page.uncheck("#passes >> text=licm");
  await settled(page);
  expect(await textsOf(page, ".remark b")).toEqual(["cse"]);
  await type(page, sample("tint.mir").replaceAll("tint", "shade"));
  await page.click("text=LLVM IR");
  await page.waitForSelector("h2 >> text=send");
  await page.goBack();
  await page.reload();
  await settled(page);
  expect(await page.textContent("h2")).toBe("shade");
});

test("a line number in the view selects that line of the input", async () => {
  const page = await openTab("mir");
  await page.click(".row:has(.missed) .before .line-number");
  expect(await page.evaluate(() => String(getSelection()))).toContain("%limit:gpr64 = LDRXui");
});

test("a loop without end is stopped, and the playground goes on", async () => {
  const page = await openTab("custom");
  await type(page, "for (;;);");
  expect(await page.textContent("#fault")).toContain("Does every loop end?");
  await type(page, sample("custom.js"));
  expect(await page.isVisible("#fault")).toBe(false);
});

test("the server of `npm run playground` works too", async () => {
  const development = await (await createServer({ ...config, server: { port: 0, watch: null } })).listen();
  onTestFinished(() => development.close());
  const page = await openTab("custom", development.resolvedUrls!.local[0]);
  expect(await remarks(page)).toContain(`the store at line ${lineOf(sample("custom.js"), '"store", [')}`);
});
