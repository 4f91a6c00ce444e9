import { afterEach, describe, expect, test, vi } from "vitest";
import { Progress } from "../../host/cli/progress.js";
import { parseSettings } from "../../host/cli/settings.js";

describe("--set", () => {
  test("takes words, switches and numbers, and the last of two wins", () => {
    const settings = ["licm.policy=modern", "licm.hoist-cheap=on", "cse.look-ahead=7", "licm.hoist-cheap=false"];
    expect(parseSettings(settings)).toEqual({ licm: { policy: "modern", hoistCheap: false }, cse: { lookAhead: 7 } });
  });

  test.each([
    ["licm", "takes PASS.OPTION=VALUE"],
    ["none.policy=modern", 'there is no pass "none"'],
    ["licm.hoistCheap=on", 'has no option "hoistCheap"; it has policy, '],
    ["licm.policy=constructor", "takes one of weighed, modern and classic"],
    ["cse.look-ahead=-1", "takes a whole number"],
    ["cse.look-ahead=2147483648", "takes a whole number"],
  ])("refuses %s", (setting, reason) => {
    expect(() => parseSettings([setting])).toThrow(reason);
  });
});

describe("progress", () => {
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  /** What is written while steps come every 50 ms. */
  function written(steps: number, isTTY: boolean, term = "xterm") {
    vi.useFakeTimers();
    vi.stubEnv("TERM", term);
    const writes: string[] = [];
    const progress = new Progress({ isTTY, columns: 12, write: (text) => writes.push(String(text)) > 0 });
    for (let step = 0; step < steps; step++) {
      progress.show(`${step}\x1b and much more`);
      vi.advanceTimersByTime(50);
    }
    progress.erase();
    return writes;
  }

  test("a long run on a terminal redraws one line that fits, and erases it", () => {
    expect(written(12, true)).toEqual(["\r\x1b[K8? and much", "\r\x1b[K10? and muc", "\r\x1b[K"]);
  });

  test("a short run, a pipe and a dumb terminal show nothing", () => {
    expect([written(7, true), written(50, false), written(50, true, "dumb")]).toEqual([[], [], []]);
  });
});
