// Puts a function that is written as a MIR body into an engine, for any target.
import type { Engine, TargetSpec } from "windlass";
import type { LlvmFunction } from "windlass/llvm";
import { runtimeOf } from "../../host/runtime/engine.js";
import { splitDocuments } from "../../host/llvm/mir/documents.js";
import { MirFunction } from "../../host/llvm/mir/function.js";
import { IrIndex } from "../../host/llvm/mir/ir-index.js";
import { machineTarget } from "../../host/llvm/targets/load.js";
import type { TargetName } from "../../host/llvm/targets/names.js";
import { Description } from "../../host/machine/target/description.js";
import { Source } from "../../host/machine/text/source.js";

/** What stands around a body in a MIR file. */
export interface Surroundings {
  /** Each slot is its size in bytes, after `spill` or `immutable` if it is so. All are aligned to 16. */
  readonly stack?: readonly string[];
  readonly fixedStack?: readonly string[];
  /** Lines of LLVM IR. Unless they define `@f`, it is an empty function with `attributes`. */
  readonly ir?: readonly string[];
  readonly attributes?: string;
  /** Whether windlass works out dead marks and live-in lists, instead of trusting those of the body. */
  readonly infersLiveness?: boolean;
}

export function mirFile(body: string, around: Surroundings = {}): string {
  const { ir = [], attributes = "" } = around;
  const hasDefinition = ir.some((line) => /^define .*@f\(/.test(line));
  const module = hasDefinition ? ir : [...ir, `define void @f() ${attributes} {`, "  ret void", "}"];
  return [
    "--- |",
    ...module.map((line) => `  ${line}`),
    "...",
    "---",
    "name: f",
    `tracksRegLiveness: ${!around.infersLiveness}`,
    ...slotList("stack", around.stack),
    ...slotList("fixedStack", around.fixedStack),
    "body: |",
    `${body}...\n`,
  ].join("\n");
}

function slotList(key: string, slots: readonly string[] = []): string[] {
  const items = slots.map((slot, id) => {
    const kind = slot.includes("spill")
      ? ", type: spill-slot"
      : slot.includes("immutable")
        ? ", isImmutable: true"
        : "";
    return `  - { id: ${id}, size: ${/\d+/.exec(slot)?.[0]}, alignment: 16${kind} }`;
  });
  return items.length ? [`${key}:`, ...items] : [];
}

/** With a description of your own, a register that is given no class has the first. */
export function readFunction(
  engine: Engine,
  target: TargetSpec | TargetName,
  body: string,
  around?: Surroundings,
): LlvmFunction {
  const isBuiltIn = typeof target === "string";
  const usualClass = isBuiltIn ? undefined : Object.keys(target.classes ?? { any: {} })[0];
  const source = new Source(mirFile(usualClass ? withClass(body, usualClass) : body, around), "<test>");
  const { ir, functions } = splitDocuments(source);
  const description = isBuiltIn ? machineTarget(target) : new Description(target);
  const index = new IrIndex(source.text.slice(ir.start, ir.end));
  const fn = new MirFunction(runtimeOf(engine), description, source, functions[0], index);
  return {
    name: fn.name,
    run: fn.run.bind(fn),
    print: () => (usualClass ? fn.print().replace(new RegExp(`(%\\w+):${usualClass}\\b`, "g"), "$1") : fn.print()),
  } as LlvmFunction;
}

function withClass(body: string, regClass: string): string {
  return body.replace(/^[^=\n]* = /gm, (results) => results.replace(/%\w+(?![\w:.])/g, `$&:${regClass}`));
}
