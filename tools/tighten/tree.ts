// Wasm's text format as nested arrays. An instruction is its name, then its immediates, then its operands.

export type Tree = [string, ...Item[]];
export type Item = string | Tree;

export function parse(text: string): Tree {
  const open: Item[][] = [[]];
  for (const [token] of text.replace(/\(;.*?;\)/g, "").matchAll(/[()]|\$?"(?:[^"\\]|\\.)*"|[^\s()]+/g)) {
    const item = token === ")" ? (open.pop() as Tree) : token;
    if (token === "(") open.push([]);
    else open[open.length - 1].push(item);
  }
  return open[0][0] as Tree;
}

export const print = (item: Item): string => (typeof item === "string" ? item : `(${item.map(print).join(" ")})`);

export const isTree = (item: Item): item is Tree => typeof item !== "string";

const DECLARATIONS = ["param", "result", "local", "type"];

/** Its operands, or the instructions in it. Those of an `if` are its condition and its arms. */
export const childrenOf = (tree: Tree): Tree[] => tree.filter(isTree).filter(([name]) => !DECLARATIONS.includes(name));

/** Its name and immediates. */
export const wordsOf = (tree: Tree): string[] => tree.filter((item) => typeof item === "string");

export const labelOf = (tree: Tree): string | undefined => wordsOf(tree)[1];

export function* descendantsOf(tree: Tree): Generator<Tree> {
  yield tree;
  for (const child of childrenOf(tree)) yield* descendantsOf(child);
}

export function become(tree: Tree, other: Tree): void {
  tree.splice(0, tree.length, ...other);
}
