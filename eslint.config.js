import { dirname, relative, resolve, sep } from "node:path";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const ENGINE =
  "abi generated/passes generated/rules generated/operations generated/opcodes store target ir analysis verify transform passes machine wasm generated/dispatch driver entry"
    .split(" ")
    .map((folder) => `assembly/${folder}/`);
const RUNTIME = ["assembly/abi/", "assembly/generated/opcodes/", "host/runtime/"];
const MACHINE = [...RUNTIME, "host/machine/"];

/** Each part, and the other parts that it may import. A file belongs to the longest prefix that fits its path. */
const PARTS = {
  ...Object.fromEntries(ENGINE.map((part, at) => [part, ENGINE.slice(0, at)])),
  "host/runtime/": RUNTIME,
  "host/machine/": RUNTIME,
  "host/index": MACHINE,
  "host/llvm/": MACHINE,
  "host/wasm/": MACHINE,
  "host/report/": [...MACHINE, "host/llvm/", "host/wasm/"],
  "host/cli/": [...MACHINE, "host/index", "host/llvm/", "host/wasm/", "host/report/", "package.json"],
  "examples/": [],
};

const pathOf = (file) =>
  relative(import.meta.dirname, file)
    .replaceAll(sep, "/")
    .replace(/\.[jt]s$/, "");

/** The pass that a file belongs to, if any. */
const passOf = (file) => /^assembly\/(?:passes|machine)\/([^/]+)/.exec(pathOf(file))?.[1];

function partOf(file) {
  const path = pathOf(file);
  const fitting = Object.keys(PARTS).filter((part) => `${path}/`.startsWith(part));
  return fitting.sort((a, b) => b.length - a.length)[0] ?? path;
}

const oneWayImports = {
  create(context) {
    const from = partOf(context.filename);
    const check = ({ source }) => {
      if (!source?.value?.startsWith(".")) return;
      const imported = resolve(dirname(context.filename), source.value);
      const [own, other] = [passOf(context.filename), passOf(imported)];
      if (own && other && own !== other) {
        const message = `The pass ${own} may not import from ${other}. Passes share code through transform/ and analysis/.`;
        return context.report({ node: source, message });
      }
      const to = partOf(imported);
      if (to === from || PARTS[from]?.includes(to)) return;
      context.report({ node: source, message: `Imports point one way: ${from} may not import from ${to}.` });
    };
    return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": check };
  },
};

export default defineConfig(
  globalIgnores(["build/", "assembly/generated/", "**/dist/"]),
  js.configs.recommended,
  // No type-aware rules: assembly/ is AssemblyScript, whose types TypeScript does not understand.
  tseslint.configs.recommended,
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }] } },
  {
    ignores: ["assembly/**"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["{host,tools,assembly,bench,examples,playground}/**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["{assembly,host,examples}/**"],
    plugins: { windlass: { rules: { "one-way-imports": oneWayImports } } },
    rules: { "windlass/one-way-imports": "error" },
  },
  {
    files: ["host/**"],
    ignores: ["host/cli/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^node:", message: "This code runs in browsers too." }] },
      ],
    },
  },
  { files: ["tests/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
);
