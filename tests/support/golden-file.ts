// Reads a golden file. README.md in this folder describes the format.
import { readdirSync, readFileSync } from "node:fs";
import { describe } from "vitest";

export interface GoldenCase {
  readonly name: string;
  readonly line: number;
  /** Each key's values, in order. A case's own replace those at the top of the file. */
  readonly settings: Readonly<Record<string, string[] | undefined>>;
  readonly input: string;
  readonly expected: string;
}

const KEYS =
  "run set policies counts target traps registers stack fixed-stack attributes ir liveness module declare".split(" ");

/** Calls `addTests` with each case of each `.golden` file in `folder`, and with its place. */
export function describeGoldenFiles(folder: URL, addTests: (golden: GoldenCase, at: string) => void): void {
  const files = readdirSync(folder).filter((file) => file.endsWith(".golden"));
  if (!files.length) throw new Error(`there is no golden file in ${folder.pathname}`);
  for (const file of files) {
    const cases = parseGolden(readFileSync(new URL(file, folder), "utf8"), file);
    describe(file, () => cases.forEach((golden) => addTests(golden, `${file}:${golden.line}`)));
  }
}

export function parseGolden(text: string, file: string): GoldenCase[] {
  const defaults: Record<string, string[]> = {};
  const cases: { name: string; line: number; own: Record<string, string[]>; body: string[] }[] = [];
  text.split(/\r?\n/).forEach((line, at) => {
    const current = cases.at(-1);
    if (line.startsWith("=== ")) return void cases.push({ name: line.slice(4), line: at + 1, own: {}, body: [] });
    if (!line.trim() || line.startsWith("#")) return;
    if (current && (current.body.length || /^[-+]? *(?:bb\.|define |\()/.test(line)))
      return void current.body.push(line);
    const [, key, value] = /^([a-z-]+):\s*(.*)$/.exec(line) ?? [];
    if (!KEYS.includes(key)) throw new Error(`${file}:${at + 1}: expected a block, or one of ${KEYS.join(", ")}`);
    ((current?.own ?? defaults)[key] ??= []).push(value);
  });
  return cases.map(({ name, line, own, body }) => {
    if (!body.length) throw new Error(`${file}:${line}: the case has no code`);
    const without = (mark: string): string =>
      tidy(body.flatMap((text) => (text.startsWith(mark) ? [] : text.replace(/^[-+]/, ""))).join("\n"));
    return { name, line, settings: { ...defaults, ...own }, input: without("+"), expected: without("-") };
  });
}

/** One indentation, and no blank lines. */
export function tidy(body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  return lines.flatMap((line) => (!line ? [] : line.startsWith("bb.") ? `  ${line}\n` : `    ${line}\n`)).join("");
}
