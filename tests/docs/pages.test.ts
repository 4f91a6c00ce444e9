import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { PASSES } from "../../host/runtime/pass-table.js";
import manifest from "../../package.json";
import { PAGES, readPage, ROOT } from "../support/manual.js";

const proseOf = (page: string) => readPage(page).replace(/^```[^]*?^```$/gm, "");

const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const links = proseOf(page)
    .replace(/`.*?`/g, "")
    .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g);
  const broken = [...links].filter(([, path, anchor]) => {
    const to = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(PAGES)("the links of %s stay inside the installed package", (page) => {
  const shipped = [...manifest.files, "README.md", "LICENSE"];
  const paths = Array.from(proseOf(page).matchAll(/\]\((?!https?:|#)([^)#]*)/g), ([, path]) =>
    posix.join(dirname(page), path),
  );
  expect(paths.filter((path) => !shipped.includes(path.split("/")[0]))).toEqual([]);
});

test("the README lists every page", () => {
  expect(PAGES.slice(1).filter((page) => !readPage("README.md").includes(`](${page})`))).toEqual([]);
});

test.each(Object.entries(PASSES))("one page has %s with all its options and counters", (name, pass) => {
  const words = [name, ...Object.keys(pass.options), ...pass.counters];
  const missing = PAGES.map(proseOf).map((text) => words.filter((word) => !text.includes(`\`${word}\``)));
  expect(missing.sort((a, b) => a.length - b.length)[0]).toEqual([]);
});
