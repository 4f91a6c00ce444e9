// The control-flow graph of the optimized function, with a box round each loop.
import { Graph, layout } from "@dagrejs/dagre";
import type { BlockData, FunctionData } from "../data.js";
import { counted, rounded } from "../figures.js";
import { html, svg } from "./dom.js";

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** Layout takes more than linear time, so a larger graph is drawn on request, and a still larger one never. */
const MOST_EDGES_AT_ONCE = 150;
const MOST_EDGES = 1500;
const LONGEST_NAME = 18;

export function graphView(data: FunctionData, showBlock: (id: number) => void): HTMLElement {
  const { blocks } = data.steps[data.steps.length - 1];
  const size = blocks.reduce((sum, block) => sum + Math.max(1, block.successors.length), 0);
  const element = html("div", { class: "graph" });
  const draw = (): void => element.replaceChildren(drawing(data, blocks, showBlock));
  if (size > MOST_EDGES) element.append(html("p", { class: "quiet" }, "This graph is too large to draw."));
  else if (size > MOST_EDGES_AT_ONCE)
    element.append(html("button", { click: draw }, `Draw ${counted(blocks.length, "block")}`));
  else if (size) draw();
  return element;
}

function laidOut({ after }: FunctionData, blocks: readonly BlockData[]): Graph {
  const graph = new Graph({ compound: true });
  graph.setGraph({ nodesep: 14, edgesep: 10, ranksep: after.loops.length ? 18 : 28, marginx: 6, marginy: 6 });
  for (const { header } of after.loops) graph.setNode(`loop ${header}`, {});
  for (const { header, parent } of after.loops) if (parent) graph.setParent(`loop ${header}`, `loop ${parent}`);
  for (const { id, name } of blocks) {
    graph.setNode(String(id), { width: Math.max(84, 7.5 * Math.min(name.length, LONGEST_NAME) + 16), height: 38 });
    if (after.blocks[id]?.[1]) graph.setParent(String(id), `loop ${after.blocks[id][1]}`);
  }
  for (const { id, successors } of blocks) {
    for (const to of successors) if (to !== id) graph.setEdge(String(id), String(to), {});
  }
  layout(graph);
  return graph;
}

function drawing(data: FunctionData, blocks: readonly BlockData[], showBlock: (id: number) => void): SVGElement {
  const graph = laidOut(data, blocks);
  const boxOf = (node: string | number): Box => graph.node(String(node)) as Box;
  const sizesBefore = new Map(data.steps[0].blocks.map((block) => [block.id, block.lines.length]));
  const loops = data.after.loops.toReversed().map(({ header }) => rectangle(boxOf(`loop ${header}`), "loop"));
  const edges = graph.edges().map((edge: { v: string; w: string }) => {
    const { points } = graph.edge(edge) as { points: Point[] };
    return arrow(curve(points), boxOf(edge.w).y < boxOf(edge.v).y);
  });
  const nodes = blocks.map(({ id, name, lines, successors }) => {
    const box = boxOf(id);
    if (successors.includes(id)) edges.push(arrow(`M${box.x + box.width / 2} ${box.y + 9}c20 8 20 -26 0 -18`, true));
    const change = lines.length - (sizesBefore.get(id) ?? 0);
    const frequency = `×${rounded(data.after.blocks[id]?.[0] ?? 0)}`;
    return svg(
      "g",
      { class: "node", click: () => showBlock(id) },
      svg("title", {}, `${name}: ${counted(lines.length, "instruction")}, ${frequency} for each call`),
      rectangle(box),
      svg(
        "text",
        { x: box.x, y: box.y - 3 },
        name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name,
      ),
      svg(
        "text",
        { x: box.x, y: box.y + 12, class: "small" },
        frequency,
        change !== 0 &&
          svg("tspan", { class: change < 0 ? "fewer" : "more" }, ` ${change < 0 ? "−" : "+"}${Math.abs(change)}`),
      ),
    );
  });
  const { width, height } = graph.graph() as Box;
  const marker = { id: "arrowhead", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6 };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": "Control-flow graph" },
    svg("marker", { ...marker, orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" })),
    loops,
    edges,
    nodes,
  );
  // It shrinks to fit its panel only while its labels stay legible.
  picture.style.minWidth = `${0.65 * width}px`;
  return picture;
}

function rectangle({ x, y, width, height }: Box, kind?: string): SVGElement {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6, class: kind });
}

function arrow(path: string, goesBack: boolean): SVGElement {
  return svg("path", { d: path, class: goesBack ? "edge back" : "edge", "marker-end": "url(#arrowhead)" });
}

/** A smooth line from the first point to the last, which the others pull towards them. */
function curve(points: readonly Point[]): string {
  const last = points.length - 1;
  const bends = points.slice(1, last).map(({ x, y }, index) => {
    const next = points[index + 2];
    return index + 2 === last ? `Q${x} ${y} ${next.x} ${next.y}` : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${points[0].x} ${points[0].y}${bends.join("") || `L${points[last].x} ${points[last].y}`}`;
}
