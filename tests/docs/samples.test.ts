import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { ROOT, SAMPLES, samplesOf } from "../support/manual.js";

const folder = join(ROOT, "build/samples");
mkdirSync(folder, { recursive: true });

test.each(SAMPLES)("the sample $name runs, and prints what its page says", async ({ name, code, output }) => {
  let printed = "";
  const log = vi.spyOn(console, "log").mockImplementation((...items) => void (printed += `${format(...items)}\n`));
  onTestFinished(() => log.mockRestore());
  writeFileSync(join(folder, name), code);
  await import(join(folder, name));
  if (output !== undefined) expect(printed).toBe(output);
});

test("blocks are joined, skipped and paired with their output as they are marked", () => {
  const blocks = ["js\na", "sh\nb", "js continued\nc", "ts fragment\nd", "text output\ne", "ts\nf"];
  expect(samplesOf("docs/page.md", blocks.map((block) => `\`\`\`${block}\n\`\`\`\n`).join(""))).toEqual([
    { name: "page-1.js", code: "a\nc\n", output: "e\n" },
    { name: "page-16.ts", code: "f\n" },
  ]);
});
