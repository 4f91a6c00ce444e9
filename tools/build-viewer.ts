// Bundles the script and the style of the HTML report into build/viewer.ts, as two strings.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "none",
    write: false,
  });
  return outputFiles[0].text;
}

/** Every report holds a copy of dagre, so it must hold dagre's licence too. */
function dagreLicence(): string {
  const folder = dirname(createRequire(import.meta.url).resolve("@dagrejs/dagre/package.json"));
  return `/* Graph layout by dagre and graphlib.\n\n${readFileSync(join(folder, "LICENSE"), "utf8")}*/\n`;
}

export async function buildViewer(): Promise<void> {
  const script = dagreLicence() + (await bundle("host/report/viewer/page.ts"));
  const style = await bundle("host/report/viewer/style.css");
  writeFileSync(
    "build/viewer.ts",
    `export const script: string = ${JSON.stringify(script)};\nexport const style: string = ${JSON.stringify(style)};\n`,
  );
}
