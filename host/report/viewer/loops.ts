// The loops of a function, hottest first, each with the registers that it needs before and after.
import type { FunctionData, LoopData } from "../data.js";
import { counted, rounded } from "../figures.js";
import { html } from "./dom.js";
import { rove } from "./keys.js";

const MOST_LOOPS = 200;

export function loopsView({ before, after, steps }: FunctionData, showLoop: (header: number) => void): HTMLElement {
  const names = new Map(steps[steps.length - 1].blocks.map(({ id, name }) => [id, name]));
  const earlier = new Map(before.loops.map((loop) => [loop.header, loop]));
  const frequencyOf = ({ header }: LoopData): number => after.blocks[header][0];
  const hottest = after.loops.toSorted((a, b) => frequencyOf(b) - frequencyOf(a)).slice(0, MOST_LOOPS);
  const items = hottest.map((loop) =>
    html(
      "li",
      {},
      html("button", { class: "link", click: () => showLoop(loop.header) }, names.get(loop.header)),
      html(
        "span",
        { class: "quiet" },
        ` ×${rounded(frequencyOf(loop))}${loop.parent ? `, inside ${names.get(loop.parent)}` : ""}`,
      ),
      loop.pressure.map((now) =>
        gauge(now, earlier.get(loop.header)?.pressure.find(({ file }) => file === now.file)?.needed),
      ),
    ),
  );
  const more = after.loops.length - hottest.length;
  const list = html(
    "ul",
    { class: "loops" },
    items,
    more > 0 && html("li", { class: "quiet" }, `and ${counted(more, "colder loop")}`),
  );
  rove(list, [...list.querySelectorAll("button")]);
  return list;
}

function gauge({ file, needed, limit }: LoopData["pressure"][number], was = needed): HTMLElement {
  const fill = html("span", { class: needed > limit ? "over" : undefined });
  fill.style.width = `${100 * Math.min(1, needed / limit)}%`;
  return html(
    "div",
    { class: "pressure", title: `Registers of ${file}: the loop needed ${was}, needs ${needed}, and has ${limit}` },
    html("code", {}, file),
    html("span", { class: "gauge" }, fill),
    html("span", {}, `${was === needed ? "" : `${was} → `}${needed} of ${limit}`),
  );
}
