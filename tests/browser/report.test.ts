import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { createEngine, defineTarget, type Engine } from "windlass";
import { readMir } from "windlass/llvm";
import { htmlReport, record } from "windlass/report";
import { mirOf } from "../report/inputs.js";
import { textsOf, usePages } from "./chromium.js";

const open = usePages();
const folder = mkdtempSync(join(tmpdir(), "windlass-"));
afterAll(() => rmSync(folder, { recursive: true }));
let written = 0;

function reportOn(work: (engine: Engine) => void, title?: string): string {
  const engine = createEngine();
  const recording = record(engine);
  work(engine);
  const path = join(folder, `${written++}.html`);
  writeFileSync(path, htmlReport(recording, { title }));
  return pathToFileURL(path).href;
}

const reportOnMir = (names: string[]) =>
  reportOn((engine) => readMir(engine, mirOf(names)).functions.forEach((fn) => fn.run(["licm", "cse"])));
const THREE = reportOnMir(["small", "medium", "large"]);
const target = defineTarget({
  opcodes: {
    get: { pure: true },
    mul: { pure: true },
    put: { stores: true },
    branch: { branch: true },
    return: { returns: true },
  },
});

test("functions are sorted by gain, and search, keys and the address choose among them", async () => {
  const page = await open(THREE);
  expect(await textsOf(page, ".entry .name")).toEqual(["large", "medium", "small"]);
  expect(await page.textContent("h2")).toBe("large");
  await page.fill("[type=search]", "M");
  expect(await textsOf(page, ".entry .name")).toEqual(["medium", "small"]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  await page.reload();
  expect(await page.textContent("h2")).toBe("small");
  // A loop that goes round with the chance 10/11 runs 11 times, so one multiplication runs 10 times fewer.
  expect(await page.textContent("[aria-current] .gain")).toBe("11");
});

test("moved and merged instructions are linked, and remarks stand at their instruction", async () => {
  const page = await open(THREE);
  await page.hover(".before.moved");
  expect(await textsOf(page, ".cell.lit code")).toEqual(Array(2).fill("%square:gpr32 = MADDWrrr %a, %a, $wzr"));
  await page.click("text=moved to bb.0");
  expect(await page.textContent(".found .after")).toContain("%square");
  await page.click("text=replaced by %first in bb.0");
  expect(await page.textContent(".found .after")).toContain("%first:");
  expect(await page.textContent(".row:has(.missed) .before")).toContain("LDRWui");
  await page.click(".missed .link");
  expect(await page.textContent(".found .before")).toContain("STRWui");
});

test("pointing at a value lights its definition and its uses, and no others", async () => {
  const page = await open(THREE);
  await page.locator('.before [data-value="%next"]').first().hover();
  expect(await textsOf(page, ".before .value.lit")).toEqual(Array(4).fill("%next"));
  expect(await textsOf(page, ".before code:has(.def.lit)")).toEqual(["%next:gpr32 = MADDWrrr %square, %loaded, %sum"]);
});

test("one pass can be seen alone, and remarks can be hidden", async () => {
  const page = await open(THREE);
  expect(await textsOf(page, ".remark b")).toEqual(["cse", "licm", "licm"]);
  await page.uncheck("text=1 missed");
  expect(await textsOf(page, ".remark b")).toEqual(["cse", "licm"]);
  await page.selectOption("select", "2. cse");
  expect([await textsOf(page, ".remark b"), await textsOf(page, ".moved")]).toEqual([["cse"], []]);
});

test("the graph boxes the loop, whose pressure is shown", async () => {
  const page = await open(THREE);
  const loop = (await page.locator(".graph .loop").boundingBox())!;
  const inside = [];
  for (const node of await page.locator(".node rect").all()) {
    const { y } = (await node.boundingBox())!;
    inside.push(y > loop.y && y < loop.y + loop.height);
  }
  expect(inside).toEqual([false, true, false]);
  // Before: %in, %out and %a, with %sum, %loaded and %square. After, %a is no longer needed in the loop.
  expect(await textsOf(page, ".pressure > :is(code, :last-child)")).toEqual(["gpr64", "6 → 5 of 30"]);
  await page.locator(".node").last().click();
  expect(await page.textContent(".found b")).toBe("bb.2");
});

test("names from the input stay text, and the page asks for nothing", async () => {
  const name = '</script><!--<img src="x"> & `<b>`';
  const url = reportOn((engine) => {
    for (const suffix of ["", "2"]) {
      const fn = engine.createFunction(target, { name: name + suffix });
      const block = fn.block();
      block.emit("return", [block.emit("get", [fn.symbol(name)]), block.emit("get", [fn.symbol(name)])]);
      fn.run();
    }
  }, name);
  const page = await open("about:blank");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  expect(await textsOf(page, "h1, .entry .name, h2")).toEqual([name, name, `${name}2`, name]);
  expect(await page.title()).toBe(`${name} · windlass`);
  expect(await page.textContent(".before")).toContain(JSON.stringify(name));
  expect([await page.locator("img").count(), requests]).toEqual([0, [url]]);
});

test("of 1,000 functions, only a page of names and one function are made", async () => {
  const page = await open(reportOnMir(Array.from({ length: 1000 }, (_, at) => `f${at}`)));
  expect(await page.textContent(".caption span")).toBe("1,000 functions");
  expect(await page.locator("#report *").count()).toBeLessThan(1500);
  await page.click("text=Show 200 more");
  expect(await page.locator(".entry").count()).toBe(400);
  await page.fill("[type=search]", "f0");
  await page.click(".entry");
  expect(await page.textContent("h2")).toBe("f0");
});

test("a long function is folded, a link opens the fold, and a large graph waits to be asked for", async () => {
  const page = await open(
    reportOn((engine) => {
      const fn = engine.createFunction(target);
      const blocks = Array.from({ length: 200 }, () => fn.block());
      const x = blocks[0].emit("get", [0]);
      for (const [at, block] of blocks.entries()) block.emit("put", [block.emit("mul", [x, at % 199])]);
      blocks[199].emit("return");
      fn.run(["cse"]);
    }),
  );
  expect(await page.locator(".row").count()).toBeLessThan(20);
  await page.click("text=Draw 200 blocks");
  await page.locator(".node").nth(100).click();
  expect(await page.textContent(".found b")).toBe("bb.101");
});

test("an empty recording says so", async () => {
  expect(await (await open(reportOn(() => {}))).textContent("main")).toBe("No pass has run on any function.");
});

test.each([
  ["light", "rgb(255, 255, 255)"],
  ["dark", "rgb(20, 23, 28)"],
] as const)("it follows the %s scheme, and fits a phone", async (colorScheme, background) => {
  const page = await open(THREE, { colorScheme, viewport: { width: 390, height: 800 } });
  const seen = await page.evaluate(() => [getComputedStyle(document.body).backgroundColor, document.body.scrollWidth]);
  expect(seen).toEqual([background, 390]);
  // In one column, a line that has not changed stands once.
  expect(await page.locator(".cell:visible", { hasText: "STRWui" }).count()).toBe(1);
});
