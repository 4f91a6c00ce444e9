import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../support/manual.js";

/** Imports of types count too: they tangle what a reader must understand just as much. */
function importsOf(file: string): string[] {
  return ts
    .preProcessFile(readFileSync(join(ROOT, file), "utf8"))
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => posix.join(posix.dirname(file), fileName.replace(/\.js$/, ".ts")));
}

/** One circle for each import that closes one. */
function circlesIn(graph: Map<string, string[]>): string[] {
  const circles: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) return void circles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (done.has(file)) return;
    done.add(file);
    for (const next of graph.get(file) ?? []) visit(next, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

test("a circle is found, and a diamond is none", () => {
  const diamond = { a: ["b", "c"], b: ["d"], c: ["d"] };
  expect(circlesIn(new Map(Object.entries(diamond)))).toEqual([]);
  expect(circlesIn(new Map(Object.entries({ ...diamond, d: ["b"] })))).toEqual(["b > d > b"]);
});

test("no files of host/ import each other in a circle", () => {
  const files = readdirSync(join(ROOT, "host"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => posix.join("host", ...name.split(/[\\/]/)));
  const graph = new Map(files.map((file) => [file, importsOf(file)]));
  expect(graph.get("host/index.ts")).toContain("host/machine/engine.ts");
  expect(circlesIn(graph)).toEqual([]);
});
