// The package as its users get it: installed in a project of theirs, outside the checkout.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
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

test("the types resolve under each of TypeScript's resolutions", async () => {
  expect(await run(scratch, tool("attw"), tarball)).toContain("No problems found");
});

test("`engines` admits only the versions of Node that can require an ES module", () => {
  expect(manifest.engines.node).toBe("^20.19.0 || >=22.12.0");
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
    await inProject(
      "npm",
      "install",
      "--prefer-offline",
      "--no-audit",
      "--no-fund",
      source,
      `eel-wasm@${manifest.devDependencies["eel-wasm"]}`,
    );
  }, INSTALL_TIMEOUT);

  test("the command knows its version", async () => expect(await windlass("--version")).toBe(`${manifest.version}\n`));

  test("the command, the API and bundles for browsers and for Node optimize a file alike", async () => {
    const text = readFileSync(join(project, SAMPLE), "utf8");
    const program = `
      import { createEngine } from "windlass";
      import { readMir } from "windlass/llvm";
      const module = readMir(createEngine(), ${JSON.stringify(text)});
      for (const fn of module.functions) fn.run(["licm", "cse"]);
      process.stdout.write(module.print());`;
    writeFileSync(join(project, "optimize.js"), program);
    const optimized = await windlass("opt", SAMPLE, "-p", "licm,cse");
    expect(optimized).toMatch(/LD %5, 8[^]*\n {2}bb\.2/);
    expect(await inProject("node", "optimize.js")).toBe(optimized);
    for (const [platform, format] of [
      ["browser", "esm"],
      ["node", "esm"],
      ["node", "cjs"],
    ] as const) {
      // Away from the project, a bundle has nothing but itself.
      const outfile = join(scratch, format === "esm" ? "bundle.mjs" : "bundle.cjs");
      buildSync({ absWorkingDir: project, entryPoints: ["optimize.js"], outfile, bundle: true, platform, format });
      expect(await run(scratch, "node", outfile), `${platform}, ${format}`).toBe(optimized);
    }
  });

  test("CommonJS passes TypeScript's node16, and gets the same windlass as an import does", async () => {
    const program = `
      import { createEngine, WindlassError } from "windlass";
      import { readMir } from "windlass/llvm";
      import { record } from "windlass/report";
      import { wasmModule } from "windlass/wasm";
      const engine = createEngine();
      record(engine);
      const bytes: Uint8Array = wasmModule(engine).compile();
      import("windlass").then((imported) => console.log(bytes[1], typeof readMir, imported.WindlassError === WindlassError));`;
    writeFileSync(join(project, "required.cts"), program);
    await inProject(tool("tsc"), "--strict", "--module", "node16", "--target", "es2022", "required.cts");
    expect(await inProject("node", "required.cjs")).toBe("97 function true\n");
    expect(await inProject("node", "-p", 'require.resolve("windlass/wasm")')).toMatch(/wasm\.js\n$/);
  });

  test("its package.json can be read", async () => {
    expect(await inProject("node", "-p", 'require("windlass/package.json").version')).toBe(`${manifest.version}\n`);
  });

  describe.each(["windlass", "windlass/wasm"])("createEngine of %s says why it cannot start", (entry) => {
    const attempt = `
      try {
        createEngine();
      } catch (error) {
        console.log(error.name, error.message);
      }`;
    const program = `import { createEngine } from "${entry}"; ${attempt}`;
    beforeAll(() => writeFileSync(join(project, "start.js"), program));

    test.runIf(process.platform === "linux" && process.arch === "x64")("without address space", async () => {
      expect(await inProject("sh", "-c", "ulimit -v 4000000; node start.js")).toMatch(/^LimitError .*address space/);
    });

    test("without WebAssembly", async () => {
      expect(await inProject("node", "--jitless", "start.js")).toMatch(/^WindlassError .*no WebAssembly/);
    });

    // A content security policy makes V8 refuse in the same way.
    test("where it may not compile Wasm", async () => {
      const { outputFiles } = buildSync({
        stdin: { contents: program, resolveDir: project },
        bundle: true,
        write: false,
      });
      let printed = "";
      const globals = { TextEncoder, TextDecoder, console: { log: (...words) => (printed = words.join(" ")) } };
      runInNewContext(outputFiles[0].text, globals, { contextCodeGeneration: { wasm: false } });
      expect(printed).toMatch(/^WindlassError .*'wasm-unsafe-eval'/);
    });
  });

  /** What Node prints when a program ends in an error that nothing catches. */
  async function uncaught(program: string): Promise<string> {
    writeFileSync(join(project, "uncaught.js"), program);
    return inProject("node", "uncaught.js").then(
      () => "no error",
      ({ message }) => message,
    );
  }

  test.each([
    ['import { defineTarget } from "windlass"; defineTarget({});', "target.opcodes must be an object"],
    ['import { wasmModule } from "windlass/wasm"; wasmModule();', "expected an engine"],
    [
      'import { createEngine } from "windlass"; import { readIr } from "windlass/llvm"; readIr(createEngine(), "");',
      "empty",
    ],
  ])("an uncaught error is short: %s", async (program, message) => {
    const printed = await uncaught(program);
    expect(printed).toContain(message);
    expect(printed.length).toBeLessThan(3000);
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
