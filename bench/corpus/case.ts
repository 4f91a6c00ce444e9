// One program, for one target, at one level and stage, and the three ways to build it from the same input.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import type { TargetName } from "windlass/llvm";
import { cached } from "./cache.js";
import { command } from "./commands.js";
import type { Recipe } from "./recipes.js";
import { optimize, type StageName, STAGES } from "./stages.js";
import { codeSize, compileToIr, emulate, type Level, link, llc } from "./toolchain.js";

/** The project's own programs for a stage. */
export function programsFor(stage: StageName): string[] {
  const folder = fileURLToPath(new URL(stage === "constants" ? "../constants" : "../programs", import.meta.url));
  return readdirSync(folder)
    .filter((name) => /\.c(?:pp)?$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

export interface Build {
  readonly program: string;
  readonly output: string;
  readonly executed: number;
  readonly codeBytes: number;
}

export class Case {
  readonly name: string;
  readonly #stem: string;

  constructor(
    readonly source: string,
    readonly target: TargetName,
    readonly level: Level,
    readonly stage: StageName,
  ) {
    this.name = `${stage} ${parse(source).name} ${target} ${level}`;
    this.#stem = `${parse(source).name}-${target}-${level}`;
  }

  /** The path of the file that the passes are given. */
  async input(): Promise<string> {
    const { source, target, level, stage } = this;
    const code = readFileSync(source, "utf8");
    const flags = /^\/\/ flags: (.*)/m.exec(code)?.[1].trim().split(/\s+/);
    const ir = await cached(`${this.#stem}.ll`, code, (path) => compileToIr(source, target, level, path, flags));
    if (stage === "constants") return ir;
    const { stop } = STAGES[stage];
    return cached(`${this.#stem}-${stage}.mir`, [ir, stop], (path) => llc(target, ...stop, ir, "-o", path));
  }

  async withoutPasses(): Promise<Build> {
    return this.#finish(await this.input(), STAGES[this.stage].resume);
  }

  async withLlvm(): Promise<Build> {
    const input = await this.input();
    const { llvmPasses, resume } = STAGES[this.stage];
    if (this.stage !== "constants") return this.#finish(input, [`-start-before=${llvmPasses[0]}`]);
    const hoisted = await cached(`${this.#stem}-llvm.ll`, input, (path) =>
      command(["opt-22", "-S", `-passes=${llvmPasses.join()}`, input, "-o", path]),
    );
    return this.#finish(hoisted, resume);
  }

  async withWindlass(recipe: Recipe): Promise<Build> {
    const input = await this.input();
    const { extension, resume } = STAGES[this.stage];
    const before = readFileSync(input, "utf8");
    const { text } = optimize(this.stage, before, input, () => recipe);
    if (text === before) return this.withoutPasses();
    const result = await cached(`${this.#stem}-windlass.${extension}`, text, async (path) => writeFileSync(path, text));
    return this.#finish(result, resume);
  }

  async #finish(file: string, flags: readonly string[]): Promise<Build> {
    const { target } = this;
    const key = [file, flags];
    const object = await cached(`${this.#stem}.o`, key, (path) =>
      llc(target, ...flags, "-filetype=obj", file, "-o", path),
    );
    const isCpp = this.source.endsWith(".cpp");
    const program = await cached(this.#stem, key, (path) => link(object, target, isCpp, path));
    const record = await cached(`${this.#stem}.json`, key, async (path) =>
      writeFileSync(path, JSON.stringify({ ...(await emulate(program, target)), codeBytes: await codeSize(object) })),
    );
    return { program, ...(JSON.parse(readFileSync(record, "utf8")) as Omit<Build, "program">) };
  }
}
