import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build/", "dist/"]),
  js.configs.recommended,
  // No type-aware rules: assembly/ is AssemblyScript, whose types TypeScript does not understand.
  tseslint.configs.recommended,
  {
    ignores: ["assembly/**"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["{host,tools,assembly,bench}/**/*.{ts,mts,cts}"],
    ignores: ["**/*.{test,spec}.*"],
    rules: { "@typescript-eslint/explicit-function-return-type": "error" },
  },
);
