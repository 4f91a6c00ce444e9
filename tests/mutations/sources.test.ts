import { expect, test } from "vitest";
import { mutatedSources } from "./sources.js";

test("every check that `npm run mutations` breaks is still in the engine's sources", () => {
  expect(mutatedSources).not.toThrow();
});
