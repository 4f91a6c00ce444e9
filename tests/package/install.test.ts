// The package as its users get it: installed in a project of theirs, outside the checkout.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { ROOT, SAMPLES } from "../support/manual.js";

const INSTALL_TIMEOUT = 900_000;
const SAMPLE = "examples/sample/blend.mir";
const scratch = mkdtempSync(join(tmpdir(), "windlass-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

// What `npm run` and Vitest have set would point the user's commands back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|config_local_prefix)|NODE_|VITEST)/.test(name)),
);
const tool = (name: string) => join(ROOT, "node_modules/.bin", name);

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
beforeAll(() => run(ROOT, "npm", "pack", "--pack-destination", scratch), INSTALL_TIMEOUT);

test("publint finds nothing wrong", async () => {
  expect(await run(scratch, tool("publint"), "--strict", tarball)).toContain("All good");
});

test("the types resolve for ES modules and for bundlers", async () => {
  expect(await run(scratch, tool("attw"), "--profile", "esm-only", tarball)).toContain("windlass/wasm");
});

describe.each([
  ["a tarball", tarball],
  // This takes what has been committed.
  ["a git URL", `git+${pathToFileURL(ROOT)}`],
])("installed from %s", (_, source) => {
  const project = mkdtempSync(join(scratch, "project-"));
  const inProject = (command: string, ...args: string[]) => run(project, command, ...args);
  const windlass = (...args: string[]) => inProject(join(project, "node_modules/.bin/windlass"), ...args);

  beforeAll(async () => {
    writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
    cpSync(join(ROOT, "examples"), join(project, "examples"), { recursive: true });
    for (const { name, code } of SAMPLES) writeFileSync(join(project, name), code);
    await inProject("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  }, INSTALL_TIMEOUT);

  test("the command knows its version", async () => expect(await windlass("--version")).toBe(`${manifest.version}\n`));

  test("the command, the API and a bundle for browsers optimize a file alike", async () => {
    const text = readFileSync(join(project, SAMPLE), "utf8");
    const program = `
      import { createEngine } from "windlass";
      import { readMir } from "windlass/llvm";
      const module = readMir(createEngine(), ${JSON.stringify(text)});
      for (const fn of module.functions) fn.run(["licm", "cse"]);
      process.stdout.write(module.print());`;
    writeFileSync(join(project, "optimize.js"), program);
    buildSync({
      absWorkingDir: project,
      entryPoints: ["optimize.js"],
      outfile: "bundle.js",
      bundle: true,
      format: "esm",
    });
    const optimized = await windlass("opt", SAMPLE, "-p", "licm,cse");
    expect(optimized).toMatch(/LD %5, 8[^]*\n {2}bb\.2/);
    expect(await inProject("node", "optimize.js")).toBe(optimized);
    expect(await inProject("node", "bundle.js")).toBe(optimized);
  });

  test("the command writes a report", async () => {
    expect(await windlass("opt", SAMPLE, "-o", "out.mir", "--html", "-")).toMatch(/^<!doctype html>[^]*blend/i);
  });

  test("the manual's samples and the example JIT pass strict TypeScript, and run in plain Node", async () => {
    const typed = SAMPLES.map(({ name }) => name).filter((name) => name.endsWith(".ts"));
    const options = ["--strict", "--isolatedModules", "--module", "nodenext", "--target", "es2022"];
    await inProject(tool("tsc"), ...options, "examples/register-machine/main.ts", ...typed);
    expect(await inProject("node", "examples/register-machine/main.js")).toContain("Instructions run optimized");
    for (const { name, output } of SAMPLES) {
      const printed = await inProject("node", name.replace(/\.ts$/, ".js"));
      if (output !== undefined) expect(printed, name).toBe(output);
    }
  });
});
