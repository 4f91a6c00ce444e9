import { defineConfig } from "vitest/config";

const testsIn = (folder) => [`${folder}/**/*.test.{js,ts}`];
/** These need more than Node, or a package registry, so `npm test` leaves them to .ci/run. */
const SET_APART = ["toolchain", "browser", "package"];

export default defineConfig(({ mode }) => ({
  // Tests import "windlass" as users do, and get the sources. The mode "asserting" chooses other engines.
  ssr: { resolve: { conditions: ["windlass-source", `windlass-${mode}`, "node"] } },
  test: {
    // The default leaves one core free, which is half of a small machine.
    maxWorkers: "100%",
    slowTestThreshold: 10_000,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: "node", include: testsIn("tests"), exclude: SET_APART.map((name) => `tests/${name}/**`) },
      },
      ...SET_APART.map((name) => ({ extends: true, test: { name, include: testsIn(`tests/${name}`) } })),
    ],
  },
}));
