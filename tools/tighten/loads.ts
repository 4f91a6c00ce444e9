// Keeps what a function has loaded in locals, for as long as it writes no memory and calls nothing. A cell of a column
// is two loads away, the code asks for the same cells again and again, and V8 never drops a load from Wasm's memory.
import { become, childrenOf, descendantsOf, isTree, labelOf, type Tree, wordsOf } from "./tree.js";

/** What is known at one place: a number for the value of each local, and of each load that need not be repeated. */
type Known = Map<string, number>;

const COMMUTES = /^i32\.(add|mul|and|or|xor)$/;

const isLocal = (key: string): boolean => key.startsWith("$");
const mayWrite = (name: string): boolean => /store|^call|^memory\.|^global\.set/.test(name);

class Numbering {
  /** By key: the loads whose values others take, and those others. */
  readonly sources = new Map<string, Tree[]>();
  readonly repeats = new Map<string, Tree[]>();
  /** None where nothing can get to. */
  #known: Known | undefined;
  #count = 0;
  readonly #expressions = new Map<string, number>();
  /** By label: what is known at each jump there. */
  readonly #jumps = new Map<string | undefined, (Known | undefined)[]>();

  constructor(locals: string[]) {
    this.#known = new Map(locals.map((local) => [local, ++this.#count]));
  }

  /** Returns the number of the tree's value. */
  visit(tree: Tree): number {
    const [name] = tree;
    const children = childrenOf(tree);
    if (name === "if") this.#visitIf(tree);
    else if (name === "loop") this.#enterLoop(tree);
    const inputs = name === "if" ? [] : children.map((child) => this.visit(child));
    if (name === "block" || name === "if") this.#join([this.#known, ...(this.#jumps.get(labelOf(tree)) ?? [])]);
    const known = this.#known;
    if (!known) return ++this.#count;
    const key = [...wordsOf(tree), ...(COMMUTES.test(name) ? inputs.sort() : inputs)].join(" ");
    if (name === "local.get") return known.get(tree[1] as string) as number;
    if (name === "local.set" || name === "local.tee") return (known.set(tree[1] as string, inputs[0]), inputs[0]);
    if (mayWrite(name)) this.#forget((each) => !isLocal(each));
    else if (name.includes(".load"))
      return this.#valueIn(known, key, known.has(key) ? this.repeats : this.sources, tree);
    else if (name === "global.get") return this.#valueIn(known, key);
    else if (/^[ifv]\d+\./.test(name)) return this.#valueIn(this.#expressions, key);
    else if (name.startsWith("br"))
      for (const label of wordsOf(tree).slice(1)) append(this.#jumps, label, new Map(known));
    if (["br", "br_table", "return", "unreachable"].includes(name)) this.#known = undefined;
    return ++this.#count;
  }

  #valueIn(values: Known, key: string, list?: Map<string, Tree[]>, load?: Tree): number {
    if (list && load) append(list, key, load);
    if (!values.has(key)) values.set(key, ++this.#count);
    return values.get(key) as number;
  }

  #visitIf(tree: Tree): void {
    const [condition, then, otherwise] = childrenOf(tree);
    this.visit(condition);
    const before = this.#known && new Map(this.#known);
    this.visit(then);
    const afterThen = this.#known;
    this.#known = before;
    if (otherwise) this.visit(otherwise);
    this.#join([afterThen, this.#known]);
  }

  #enterLoop(loop: Tree): void {
    const inside = [...descendantsOf(loop)];
    const changed = new Set(inside.filter(([name]) => /^local\.(set|tee)/.test(name)).map(labelOf));
    const writes = inside.some(([name]) => mayWrite(name));
    this.#forget((key) => (isLocal(key) ? changed.has(key) : writes));
  }

  #forget(isLost: (key: string) => boolean): void {
    for (const key of this.#known?.keys() ?? []) {
      if (!isLost(key)) continue;
      if (isLocal(key)) this.#known?.set(key, ++this.#count);
      else this.#known?.delete(key);
    }
  }

  #join(ways: (Known | undefined)[]): void {
    const [first, ...others] = ways.filter((way) => way !== undefined);
    this.#known = first;
    for (const [key, value] of first ?? []) {
      if (others.some((way) => !way.has(key))) first.delete(key);
      else if (others.some((way) => way.get(key) !== value)) first.set(key, ++this.#count);
    }
  }
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  lists.set(key, [...(lists.get(key) ?? []), item]);
}

export function shareLoads(func: Tree): void {
  const declarations = func.filter(isTree).filter(([name]) => name === "param" || name === "local");
  const numbering = new Numbering(declarations.map((declaration) => declaration[1] as string));
  const body = childrenOf(func);
  for (const statement of body) numbering.visit(statement);
  [...numbering.repeats].forEach(([key, repeats], index) => {
    const local = `$loaded${index}`;
    const type = key.slice(0, key.indexOf("."));
    func.splice(func.indexOf(body[0]), 0, ["local", local, type]);
    for (const load of numbering.sources.get(key) ?? []) become(load, ["local.tee", local, [...load]]);
    // The address may set a local on the way.
    for (const load of repeats) {
      become(load, ["block", ["result", type], ["drop", childrenOf(load)[0]], ["local.get", local]]);
    }
  });
}
