import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { createEngine, defineTarget, type Engine } from "windlass";
import { readMir } from "windlass/llvm";
import { htmlReport, record } from "windlass/report";
import { optimize } from "windlass/wasm";
import { mirOf } from "../report/inputs.js";
import { assemble, DECLARED, KERNEL } from "../report/modules.js";
import { faintTexts, heightOf, IS_FIREFOX, tabTo, textsOf, usePages } from "./pages.js";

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
const [PASSES, PARTS] = ["[aria-label='Passes to compare']", "[aria-label='Part of the graph']"];

async function isInView(page: Page, selector: string, pane = ".graph") {
  const [inner, outer] = [(await page.locator(selector).boundingBox())!, (await page.locator(pane).boundingBox())!];
  const [x, y] = [inner.x + inner.width / 2 - outer.x, inner.y + inner.height / 2 - outer.y];
  return x > 0 && x < outer.width && y > 0 && y < outer.height;
}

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
  await page.keyboard.press("Enter");
  await expect.poll(() => page.url()).toContain("function=small");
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
  await page.selectOption(PASSES, "cse");
  expect([await textsOf(page, ".remark b"), await textsOf(page, ".moved")]).toEqual([["cse"], []]);
  expect((await textsOf(page, ".toolbar label")).slice(0, 2)).toEqual(["1 change", "0 missed"]);
});

test("a pass has its own block headers, and one that only gave reasons can be chosen", async () => {
  const stuck = `(module (memory (export "m") 1) (func (export "f") (param i32 i32)
    (loop $next (i32.store (local.get 0) (i32.load (i32.const 8))) (br_if $next (local.tee 0 (i32.sub (local.get 0) (i32.const 4)))))
    (block $done (loop $next (br_if $done (local.get 0)) (local.set 0 (i32.div_u (i32.const 9) (local.get 1))) (br $next)))))`;
  const page = await open(reportOn((engine) => optimize(engine, assemble(stuck), { passes: ["licm", "peel"] })));
  await page.click("button[value=passes]");
  const headers = async () => [
    await textsOf(page, ".header > :first-child"),
    await textsOf(page, ".header > :last-child"),
  ];
  const [before, after] = await headers();
  await page.selectOption(PASSES, { label: "licm, no change" });
  expect(await textsOf(page, ".remark.missed b")).toEqual(["licm"]);
  expect(await headers()).toEqual(Array(2).fill(before.filter(Boolean)));
  expect(after.filter(Boolean).length).toBeGreaterThan(before.filter(Boolean).length);
});

test("a function that only lost a copy has one change", async () => {
  const mir =
    "name: f\nbody: |\n  bb.0:\n    liveins: $w0\n    %a:gpr32 = COPY $w0\n    %b:gpr32 = COPY %a\n    %c:gpr32 = ADDWrr %b, %b\n    $w0 = COPY %c\n    RET_ReallyLR implicit $w0\n";
  const page = await open(reportOn((engine) => readMir(engine, mir, { target: "aarch64" }).functions[0].run(["cse"])));
  expect((await textsOf(page, ".toolbar label"))[0]).toBe("1 change");
  expect(await page.textContent(".row:has(.remark)")).toMatch(/%b:gpr32 = COPY %a.*removed, since/);
});

test("a module's bytes are shown as text, before and after, with the remarks at their offsets", async () => {
  const page = await open(reportOn((engine) => optimize(engine, assemble(KERNEL), { ...DECLARED, cells: [] })));
  expect(await page.textContent(".in [data-line]:has(.missed) code")).toContain("f64.load");
  await page.locator(".missed .link").first().click();
  expect(await page.textContent(".found code")).toContain("f64.store");
  expect(await page.textContent(".out")).toMatch(/^After, \d+ bytes.*\(func \$fill.*call \$sin/s);
});

test("the address keeps the function, the pass, the search and the line, and Back goes through them", async () => {
  const page = await open(`${THREE}#function=tiny`);
  expect(await page.textContent("main")).toBe("This report has no function “tiny”.");
  await page.fill("[type=search]", "m");
  await page.click(".entry >> text=small");
  await page.selectOption(PASSES, "licm");
  await page.click("text=moved to bb.0");
  const place = async (one: Page) => [
    await one.textContent("h2"),
    await one.inputValue("[type=search]"),
    await one.inputValue(PASSES),
    await textsOf(one, ".found code"),
  ];
  const expected = ["small", "m", "licm", ["%square:gpr32 = MADDWrrr %a, %a, $wzr"]];
  expect(await place(await open(page.url()))).toEqual(expected);
  await page.evaluate(() => history.go(-2));
  await expect.poll(() => place(page), { timeout: 20_000 }).toEqual(["small", "m", "", []]);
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
  expect([await page.locator("img").count(), requests.filter((asked) => asked !== url)]).toEqual([0, []]);
});

test("of 1,000 functions, only a page of names and one function are made", async () => {
  const page = await open(reportOnMir(Array.from({ length: 1000 }, (_, at) => `f${at}`)));
  expect(await page.textContent(".caption span")).toBe("1,000 functions");
  expect(await page.locator("#report *").count()).toBeLessThan(1500);
  await page.click("text=Show 200 more");
  expect(await page.locator(".entry").count()).toBe(400);
  await page.locator(".entry").last().click();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  expect(await textsOf(page, "h2, [aria-current] .name, :focus .name")).toEqual(
    Array(2).fill((await textsOf(page, ".entry .name"))[401]),
  );
  expect(await isInView(page, "[aria-current]", ".list")).toBe(true);
  await page.fill("[type=search]", "f0");
  await page.click(".entry");
  expect(await page.textContent("h2")).toBe("f0");
});

test("a long function is folded, and a link opens the fold", async () => {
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
  await page.focus(".node");
  await page.keyboard.press("End");
  expect(await isInView(page, ".node:focus")).toBe(true);
  await page.keyboard.press("Enter");
  expect(await page.textContent(".found b")).toBe("bb.150");
});

/** So many loops, each of which is a chain of blocks with early exits. */
const reportOnLoops = (loops: number, size: number) =>
  reportOn((engine) => {
    const fn = engine.createFunction(target);
    const blocks = Array.from({ length: loops * size + 2 }, () => fn.block());
    const x = blocks[0].emit("get", [0]);
    for (let at = 1; at <= loops * size; at++) {
      const header = at - ((at - 1) % size);
      blocks[at].emit("branch", [x, blocks[at + 1], blocks[at % size ? Math.min(at + 2, header + size - 1) : header]]);
    }
    blocks[blocks.length - 1].emit("return");
    fn.run(["dce"]);
  });

test("a large graph opens at its entry, zooms, fits and leads to each loop", async () => {
  const page = await open(reportOnLoops(10, 20));
  await page.selectOption(PARTS, { label: "All 202 blocks" });
  expect([await isInView(page, ".node >> nth=0"), await isInView(page, ".node >> nth=201")]).toEqual([true, false]);
  const height = await heightOf(page, ".graph svg");
  await page.click("[aria-label='Zoom in']");
  expect((await heightOf(page, ".graph svg")) / height).toBeCloseTo(1.4, 1);
  await page.click("[aria-label=Fit]");
  expect([await isInView(page, ".node >> nth=0"), await isInView(page, ".node >> nth=201")]).toEqual([true, true]);
  await page.click(".loops >> text=bb.182");
  expect([await isInView(page, '[data-block="182"]'), await isInView(page, ".node >> nth=0")]).toEqual([true, false]);
  await page.click("[aria-label=Enlarge]");
  expect((await page.locator(".graph").boundingBox())!.width).toBeGreaterThan(1400);
});

test("a graph that is too large is drawn a loop at a time, and a long loop in parts", async () => {
  const page = await open(reportOnLoops(29, 100));
  expect([await page.locator(".node").count(), await page.locator(".whole-loop").count()]).toEqual([31, 29]);
  await page.locator(".whole-loop").nth(1).click();
  expect(await page.textContent(`${PARTS} :checked`)).toBe("Loop bb.102, part 1 of 2");
  expect(await isInView(page, '[data-block="102"]')).toBe(true);
});

test("on a phone the graph takes the place of the code, and long line numbers fit", async () => {
  const mir =
    "\n".repeat(123_456) +
    mirOf(["a", "b"])
      .replace(/^--- \|[^]*?\n\.\.\.\n/, "")
      .replace(/ :: .*/g, "");
  const url = reportOn((engine) => readMir(engine, mir, { target: "aarch64" }).functions.forEach((fn) => fn.run()));
  const page = await open(url, { viewport: { width: 390, height: 700 } });
  const number = (await page.locator(".line-number:visible >> nth=0").boundingBox())!;
  const code = (await page.locator(".cell code:visible >> nth=0").boundingBox())!;
  expect([number.x >= 0, number.x + number.width <= code.x + 1, number.width > 45]).toEqual([true, true, true]);
  await page.check("text=Loops and graph");
  expect(await heightOf(page, ".graph")).toBeGreaterThan(250);
  await page.locator(".node").last().click();
  expect(await isInView(page, ".found", ".code")).toBe(true);
});

test("the keyboard reaches every control in a few presses", async () => {
  const page = await open(reportOnMir(Array.from({ length: 300 }, (_, at) => `f${at}`)));
  await page.focus("[type=search]");
  expect(await tabTo(page, ".code")).toBeLessThan(8);
  while (!(await page.isVisible(".found .link"))) await page.keyboard.press("ArrowDown");
  expect(await page.textContent(".found .before")).toContain("%second:");
  expect(await tabTo(page, ".found .link")).toBe(1);
  await page.keyboard.press("Enter");
  expect(await page.textContent(".found .before")).toContain("%first:");
  expect(await tabTo(page, ".node")).toBeLessThan(10);
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  expect(await page.textContent(".found b")).toBe("bb.2");
});

test("an empty recording says so", async () => {
  expect(await (await open(reportOn(() => {}))).textContent("main")).toBe("No pass has run on any function.");
});

// Only Chromium lets a test choose the scheme.
test.skipIf(IS_FIREFOX).each([
  ["light", "rgb(255, 255, 255)"],
  ["dark", "rgb(20, 23, 28)"],
] as const)("it follows the %s scheme with enough contrast, and fits a phone", async (colorScheme, background) => {
  const page = await open(THREE, { colorScheme, viewport: { width: 390, height: 800 } });
  const seen = await page.evaluate(() => [getComputedStyle(document.body).backgroundColor, document.body.scrollWidth]);
  expect(seen).toEqual([background, 390]);
  // In one column, a line that has not changed stands once.
  expect(await page.locator(".cell:visible", { hasText: "STRWui" }).count()).toBe(1);
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.check("text=Loops and graph");
  for (const pointed of [".before.moved .value", ".before.merged .value", ".remark.missed"]) {
    await page.locator(pointed).first().hover();
    expect(await faintTexts(page)).toEqual([]);
  }
});
