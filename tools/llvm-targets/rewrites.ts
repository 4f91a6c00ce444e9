// Compiles a target's rules for `combine`. A rule is a pattern and a result, each an opcode with its inputs:
//
//   (ADDI (ADDI x #a) #b) => (ADDI x (within -2048 2047 (+ a b)))
//
// In a pattern, `x` is a virtual register, `#a` an immediate, `=c` a register that holds a constant, and `=0` one that
// holds zero. `_` is any operand, which a result may keep in its position. `OPCODE:nsw` needs that promise. The opcode
// `address` stands for the address of any load or store. Register classes come from LLVM's description of each operand.
import { Rewrite, RuleWord, Term } from "../../assembly/abi/rewrites.js";
import type { RuleWords } from "../../host/machine/target/rewrites.js";
import { PROMISES } from "../../host/machine/text/spelling.js";
import type { OpcodeFacts } from "./facts.js";

type Tree = string | [string, ...Tree[]];
type List = Exclude<Tree, string>;

const OPERATORS: Readonly<Record<string, Term | undefined>> = {
  "+": Term.Add,
  "-": Term.Subtract,
  "*": Term.Multiply,
  "/": Term.Divide,
  "&": Term.And,
  "|": Term.Or,
  "^": Term.Xor,
  "<<": Term.ShiftLeft,
  ">>": Term.ShiftRight,
};

function parse(text: string): List {
  const json = text.replace(/[^\s()]+/g, '"$&"').replace(/(?<=[")])\s+(?=["(])/g, ",");
  return JSON.parse(json.replaceAll("(", "[").replaceAll(")", "]")) as List;
}

const physical = (name: string): RuleWords => [Term.Physical, name === "$noreg" ? 0 : name];
const implicitOperands = ({ reads, writes }: OpcodeFacts): string => [...reads, "/", ...writes].join();

class RuleCompiler {
  readonly #registers: string[] = [];
  readonly #values: string[] = [];
  #absorbed = 0;
  #helpers = 0;

  constructor(
    private readonly text: string,
    private readonly opcodes: ReadonlyMap<string, OpcodeFacts>,
  ) {}

  /** The opcode that the rule is for, and its words. */
  compile(): [string, RuleWords] {
    const [[root, ...inputs], [opcode, ...results]] = this.text.split("=>").map(parse);
    const header: RuleWords = Array<number>(RuleWord.Count).fill(0);
    const pattern = inputs.flatMap((input) => this.#pattern(input));
    const classes = root === "address" ? results.map(() => Rewrite.SameClass) : this.#change(root, opcode, header);
    if (root !== "address") {
      const before = this.#inputClasses(root, inputs.length);
      this.#inputClasses(opcode, results.length);
      this.#require(
        results.every((result, at) => result !== "_" || before[at] === classes[at]),
        "an operand that is kept must need the same class",
      );
    }
    const words = [...header, ...pattern, ...results.flatMap((result, at) => this.#result(result, classes[at]))];
    words[RuleWord.Length] = words.length;
    words[RuleWord.PatternCount] = inputs.length;
    words[RuleWord.ResultCount] = results.length;
    this.#require(this.#absorbed <= Rewrite.MostAbsorbed && this.#helpers <= Math.min(1, this.#absorbed), "too large");
    this.#require(Math.max(this.#registers.length, this.#values.length) <= Rewrite.MostVariables, "too many variables");
    return [root, words];
  }

  #require(condition: boolean, complaint: string): asserts condition {
    if (!condition) throw new Error(`${this.text}: ${complaint}`);
  }

  #facts(opcode: string): OpcodeFacts {
    const facts = this.opcodes.get(opcode);
    this.#require(!!facts && facts.results <= 1, `${opcode} is unknown, or has several results`);
    return facts;
  }

  #inputClasses(opcode: string, count?: number): RuleWords {
    const { classes, results } = this.#facts(opcode);
    const inputs = classes.slice(results).map((name) => (name ? `:${name}` : 0));
    this.#require(count === undefined || count === inputs.length, `${opcode} has ${inputs.length} inputs`);
    this.#require(inputs.length <= Rewrite.MostOperands, "too many operands");
    return inputs;
  }

  /** Fills in the header, and returns the classes of the new opcode's inputs. */
  #change(from: string, to: string, header: RuleWords): RuleWords {
    const [before, after] = [this.#facts(from), this.#facts(to)];
    const keepsImplicit = implicitOperands(after) !== "/";
    this.#require(!keepsImplicit || implicitOperands(before) === implicitOperands(after), "other implicit operands");
    for (const fact of ["results", "loads", "stores", "sideEffects"] as const)
      this.#require(before[fact] === after[fact], `the opcodes differ in ${fact}`);
    this.#require(!after.fpException, "the result may raise an exception");
    header[RuleWord.Opcode] = to;
    header[RuleWord.Class] = after.results && after.classes[0] ? `:${after.classes[0]}` : 0;
    header[RuleWord.KeepsImplicit] = Number(keepsImplicit);
    return this.#inputClasses(to);
  }

  #pattern(tree: Tree): RuleWords {
    if (typeof tree !== "string") {
      const [head, ...inputs] = tree;
      const [opcode, promise] = head.split(":");
      this.#inputClasses(opcode, inputs.length);
      this.#require(!promise || PROMISES.includes(promise), "unknown promise");
      this.#absorbed++;
      const promises = promise ? 1 << PROMISES.indexOf(promise) : 0;
      return [Term.Instruction, opcode, promises, inputs.length, ...inputs.flatMap((input) => this.#pattern(input))];
    }
    if (tree === "_") return [Term.Any];
    if (tree === "=0") return [Term.Zero];
    if (/^-?\d/.test(tree)) return [Term.Number, Number(tree)];
    if (tree.startsWith("$")) return physical(tree);
    if (/^[#=]/.test(tree))
      return [tree[0] === "#" ? Term.Immediate : Term.Constant, this.#values.push(tree.slice(1)) - 1];
    if (this.#registers.includes(tree)) return [Term.Same, this.#registers.indexOf(tree)];
    return [Term.Register, this.#registers.push(tree) - 1];
  }

  #result(tree: Tree, regClass: RuleWords[number]): RuleWords {
    if (tree === "_") return [Term.Any];
    if (typeof tree === "string") {
      if (tree.startsWith("$")) return physical(tree);
      return this.#registers.includes(tree)
        ? [Term.Register, this.#registers.indexOf(tree), regClass]
        : this.#number(tree);
    }
    const [opcode, ...inputs] = tree;
    if (!this.opcodes.has(opcode)) return this.#number(tree);
    const facts = this.#facts(opcode);
    this.#require(implicitOperands(facts) === "/" && !facts.loads && !inputs.includes("_"), "an impure helper");
    this.#helpers++;
    const classes = this.#inputClasses(opcode, inputs.length);
    const operands = inputs.flatMap((input, at) => this.#result(input, classes[at]));
    return [Term.Instruction, opcode, regClass, `:${facts.classes[0]}`, inputs.length, ...operands];
  }

  #number(tree: Tree): RuleWords {
    if (typeof tree === "string") {
      if (/^-?\d+$/.test(tree)) return [Term.Number, Number(tree)];
      this.#require(this.#values.includes(tree), `${tree} is not bound`);
      return [Term.Immediate, this.#values.indexOf(tree)];
    }
    const [operator, a, b, c] = tree;
    if (operator === "within") return [Term.Within, Number(a), Number(b), ...this.#number(c)];
    const term = OPERATORS[operator];
    this.#require(term !== undefined && tree.length === 3, `${operator} is no operator with two operands`);
    return [term, ...this.#number(a), ...this.#number(b)];
  }
}

/** By the opcode that they are for, in their order. */
export function compileRewrites(rules: readonly string[], facts: readonly OpcodeFacts[]): Record<string, RuleWords> {
  const opcodes = new Map(facts.map((opcode) => [opcode.name, opcode]));
  const compiled: Record<string, RuleWords> = {};
  for (const rule of rules) {
    const [opcode, words] = new RuleCompiler(rule, opcodes).compile();
    (compiled[opcode] ??= []).push(...words);
  }
  return compiled;
}
