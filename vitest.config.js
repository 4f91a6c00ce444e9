import { defineConfig } from "vitest/config";

export default defineConfig({
  // Tests import "windlass" as users do, and get the sources.
  ssr: { resolve: { conditions: ["windlass-source", "node"] } },
  test: { include: ["tests/**/*.test.{js,ts}"], testTimeout: 120_000 },
});
