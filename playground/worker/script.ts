// Runs the user's JavaScript. It may import windlass, await, and return a value.
import { type ImportDeclaration, parse, type Program } from "acorn";
import { SourceError } from "../../host/runtime/errors.js";
import { SCRIPT_NAME } from "./faults.js";

type Packages = Readonly<Record<string, object>>;

/** What follows a name only in TypeScript. */
const TYPE_SYNTAX = /^(?::|<|as\b|satisfies\b)/;

/** The keys of `scope` are variables of the script. */
export function runScript(text: string, scope: Record<string, unknown>, packages: Packages): Promise<unknown> {
  const variables = { ...scope, $packages: packages };
  const body = withoutImports(text, parsed(text), packages);
  const source = `(async function (${Object.keys(variables).join()}) { "use strict"; {${body}\n}})\n//# sourceURL=${SCRIPT_NAME}`;
  return ((0, eval)(source) as (...values: unknown[]) => Promise<unknown>)(...Object.values(variables));
}

/** Browsers give no place for a syntax error in code that is evaluated, and each has words of its own. */
function parsed(text: string): Program {
  try {
    return parse(text, { ecmaVersion: "latest", sourceType: "module", allowReturnOutsideFunction: true });
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos: number };
    const rest = text.slice(pos);
    const token = /^(?:[\w$]+|\S)/.exec(rest)?.[0];
    let reason = message.replace(/ \(\d+:\d+\)$/, "");
    if (reason === "Unexpected token") reason = token ? `Unexpected "${token}"` : "The text ends too early";
    throw errorIn(
      text,
      pos,
      TYPE_SYNTAX.test(rest) ? `${reason}. This is JavaScript, which has no type annotations` : reason,
    );
  }
}

function errorIn(text: string, offset: number, reason: string): SourceError {
  const lines = text.slice(0, offset).split("\n");
  return new SourceError(reason, SCRIPT_NAME, lines.length, lines[lines.length - 1].length + 1);
}

/** Imports come first wherever they stand, and leave blanks, so that all else keeps its line and column. */
function withoutImports(text: string, program: Program, packages: Packages): string {
  const bindings: string[] = [];
  let body = text;
  for (const node of program.body) {
    if (node.type.startsWith("Export"))
      throw errorIn(text, node.start, "Nothing imports this script, so it cannot export");
    if (node.type !== "ImportDeclaration") continue;
    bindings.push(...bindingsOf(text, node, packages));
    body = body.slice(0, node.start) + body.slice(node.start, node.end).replace(/[^\n]/g, " ") + body.slice(node.end);
  }
  return bindings.join("") + body;
}

function bindingsOf(text: string, { source, specifiers }: ImportDeclaration, packages: Packages): string[] {
  const from = String(source.value);
  if (!Object.hasOwn(packages, from))
    throw errorIn(
      text,
      source.start,
      `"${from}" cannot be imported here; there are ${Object.keys(packages).join(", ")}`,
    );
  return specifiers.map((specifier) => {
    const start = `const ${specifier.local.name} = $packages["${from}"]`;
    if (specifier.type === "ImportNamespaceSpecifier") return `${start};`;
    const imported = specifier.type === "ImportSpecifier" ? specifier.imported : undefined;
    const name = imported?.type === "Identifier" ? imported.name : String(imported?.value ?? "default");
    if (!Object.hasOwn(packages[from], name)) throw errorIn(text, specifier.start, `"${from}" does not export ${name}`);
    return `${start}.${name};`;
  });
}
