// The pages of the manual, and the programs in them.
//
// A block marked `js` or `ts` is a whole module. `js continued` goes on from the block before it, `js fragment` is
// not run, and `text output` is what the block before it prints.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const readPage = (page: string) => readFileSync(join(ROOT, page), "utf8").replaceAll("\r\n", "\n");

export interface Sample {
  /** A file name that says where the sample starts. */
  name: string;
  code: string;
  /** The lines that it must print, in this order. Absent if the page shows none. */
  output?: string;
}

export function samplesOf(page: string, text = readPage(page)): Sample[] {
  const samples: Sample[] = [];
  for (const { 1: language, 2: mark, 3: body, index } of text.matchAll(/^```(\w*) ?(.*)\n([^]*?)^```$/gm)) {
    const last = samples.at(-1)!;
    const line = text.slice(0, index).split("\n").length;
    if (mark === "output") last.output = (last.output ?? "") + body;
    else if (!/^(js|ts)$/.test(language) || mark === "fragment") continue;
    else if (mark === "continued") last.code += body;
    else samples.push({ name: `${page.replace(/^docs\/|\.md$/g, "")}-${line}.${language}`, code: body });
  }
  return samples;
}

export const SAMPLES = PAGES.flatMap((page) => samplesOf(page));
