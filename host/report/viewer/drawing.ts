// Lays out and draws the control-flow graph of the optimized function, or a part of it.
import { Graph, layout } from "@dagrejs/dagre";
import type { FunctionData } from "../data.js";
import { counted, rounded } from "../figures.js";
import { svg } from "./dom.js";
import { rove } from "./keys.js";
import type { GraphNode } from "./parts.js";

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

const LONGEST_NAME = 18;

/** Only a whole graph has boxes round its loops. */
function laidOut({ after }: FunctionData, nodes: readonly GraphNode[], isWhole: boolean): Graph {
  const loops = isWhole ? after.loops : [];
  const graph = new Graph({ compound: true });
  graph.setGraph({ nodesep: 14, edgesep: 10, ranksep: loops.length ? 18 : 28, marginx: 20, marginy: 6 });
  for (const { header } of loops) graph.setNode(`loop ${header}`, {});
  for (const { header, parent } of loops) if (parent) graph.setParent(`loop ${header}`, `loop ${parent}`);
  for (const {
    block: { id, name },
  } of nodes) {
    graph.setNode(String(id), { width: Math.max(104, 7.5 * Math.min(name.length, LONGEST_NAME) + 16), height: 38 });
    if (isWhole && after.blocks[id]?.[1]) graph.setParent(String(id), `loop ${after.blocks[id][1]}`);
  }
  for (const {
    block: { id },
    successors,
  } of nodes) {
    for (const to of successors) if (to !== id && graph.hasNode(String(to))) graph.setEdge(String(id), String(to), {});
  }
  layout(graph);
  return graph;
}

export function drawing(
  data: FunctionData,
  nodes: readonly GraphNode[],
  isWhole: boolean,
  open: (id: number, isLoop: boolean) => void,
): SVGSVGElement {
  const graph = laidOut(data, nodes, isWhole);
  const boxOf = (node: string | number): Box => graph.node(String(node)) as Box;
  const sizesBefore = new Map(data.steps[0].blocks.map((block) => [block.id, block.lines.length]));
  const loops = isWhole
    ? data.after.loops.toReversed().map(({ header }) => rectangle(boxOf(`loop ${header}`), "loop"))
    : [];
  const edges = graph.edges().map((edge: { v: string; w: string }) => {
    const { points } = graph.edge(edge) as { points: Point[] };
    return arrow(curve(points), boxOf(edge.w).y < boxOf(edge.v).y);
  });
  const shapes = nodes.map(({ block: { id, name, lines }, loopSize, successors }) => {
    const box = boxOf(id);
    const right = box.x + box.width / 2;
    if (successors.includes(id)) edges.push(arrow(`M${right} ${box.y + 9}c20 8 20 -26 0 -18`, true));
    // A short arrow stands for the edges that lead to other parts.
    if (successors.some((to) => !graph.hasNode(String(to)))) edges.push(arrow(`M${right} ${box.y + 14}l11 11`, false));
    const change = loopSize ? 0 : lines.length - (sizesBefore.get(id) ?? 0);
    const frequency = `×${rounded(data.after.blocks[id]?.[0] ?? 0)}`;
    const size = loopSize ? `a loop of ${counted(loopSize, "block")}` : counted(lines.length, "instruction");
    return svg(
      "g",
      {
        class: loopSize ? "node whole-loop" : "node",
        role: "button",
        "data-block": id,
        click: () => open(id, !!loopSize),
      },
      svg("title", {}, `${name}: ${size}, ${frequency} for each call`),
      rectangle(box),
      svg(
        "text",
        { x: box.x, y: box.y - 3 },
        name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name,
      ),
      svg(
        "text",
        { x: box.x, y: box.y + 12, class: "small" },
        loopSize ? `loop of ${loopSize}` : frequency,
        change !== 0 &&
          svg("tspan", { class: change < 0 ? "fewer" : "more" }, ` ${change < 0 ? "−" : "+"}${Math.abs(change)}`),
      ),
    );
  });
  const { width, height } = graph.graph() as Box;
  const marker = { id: "arrowhead", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6 };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Control-flow graph" },
    svg("marker", { ...marker, orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" })),
    loops,
    edges,
    shapes,
  );
  rove(picture, shapes);
  return picture as SVGSVGElement;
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
