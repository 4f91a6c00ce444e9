// What LLVM and QEMU made is kept under build/corpus, in files that are named after what they were made from.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CACHE = fileURLToPath(new URL("../../build/corpus/", import.meta.url));

const underWay = new Map<string, Promise<string>>();

/** The path of a file that depends on `inputs` alone. If it is not there yet, `make` writes it. */
export function cached(name: string, inputs: unknown, make: (path: string) => Promise<unknown>): Promise<string> {
  const key = createHash("sha1").update(JSON.stringify(inputs)).digest("hex").slice(0, 12);
  const path = join(CACHE, `${key}-${name}`);
  const provide = async (): Promise<string> => {
    if (existsSync(path)) return path;
    mkdirSync(CACHE, { recursive: true });
    const draft = join(CACHE, `draft${process.pid}-${key}-${name}`);
    await make(draft);
    renameSync(draft, path);
    return path;
  };
  const result = underWay.get(path) ?? provide();
  underWay.set(path, result);
  return result;
}

/** Lends `work` an empty folder. */
export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "windlass-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
