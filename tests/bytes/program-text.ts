// A random program as the text of a module. host.ts has its imports.
import { ENTRIES, type Func, type Program, type Tree } from "./programs.js";

const textOfTree = (tree: Tree): string => (Array.isArray(tree) ? `(${tree.map(textOfTree).join(" ")})` : String(tree));

const IMPORTS = `
  (type $unary (func (param i32) (result i32)))
  (import "env" "host" (func $host (param i32)))
  (import "env" "near" (memory $near 1 3))
  (import "env" "one" (global $one (mut i32)))
  (import "env" "other" (global $other (mut i32)))
  (import "env" "fuel" (global $fuel (mut i32)))
  (import "env" "first" (tag $first (param i32)))
  (import "env" "twin" (tag $twin (param i32)))`;

const MORE_MEMORIES = `
  (import "env" "same" (memory $same 1 3))
  (memory $own (export "own") 1)
  (memory $wide (export "wide") i64 1)`;

const OWN_PARTS = `
  (global $shown (export "shown") (mut i32) (i32.const 3))
  (global $hidden (mut i32) (i32.const 4))
  (global $unwritten (mut i32) (i32.const 5))
  (global $fixed i32 (i32.const 6))
  (tag $pair (export "pair") (param i32 i64))
  (tag $bare)`;

const BASE_FIELDS =
  "(field $count (mut i32)) (field $fixed i32) (field $next (mut (ref null $base))) (field $byte (mut i8))";

const OBJECTS = `
  (type $base (sub (struct ${BASE_FIELDS})))
  (type $sub (sub $base (struct ${BASE_FIELDS} (field $extra (mut i32)) (field $owner (mut (ref $base))))))
  (type $box (struct (field (mut i32))))
  (type $array (array (mut i32)))
  (tag $object (param (ref $base)))
  (global $origin (ref $base) (struct.new_default $base))
  (global $root (mut (ref $base)) (global.get $origin))
  (global $leaf (ref $sub)
    (struct.new $sub (i32.const 1) (i32.const 2) (global.get $origin) (i32.const 3) (i32.const 4) (global.get $origin)))
  (global $box (ref $box) (struct.new_default $box))
  (global $list (mut (ref null $array)) (array.new_default $array (i32.const 4)))
  (func $sum (param $at (ref null $base)) (result i32) (local $left i32) (local $sum i32)
    (local.set $left (i32.const 3))
    (block $done (loop $again
      (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31))
        (i32.add (struct.get $base $count (br_on_null $done (local.get $at))) (struct.get_u $base $byte (local.get $at)))))
      (local.set $at (struct.get $base $next (local.get $at)))
      (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1))))))
    (local.get $sum))
  (func $show (param (ref null $base))
    (global.set $shown (i32.xor (global.get $shown) (call $sum (local.get 0)))))
  (func (export "objects") (result i32 i32 i32 i32 i32 i32 i32)
    (call $sum (global.get $origin)) (call $sum (global.get $root)) (call $sum (global.get $leaf))
    (struct.get $sub $extra (global.get $leaf)) (call $sum (struct.get $sub $owner (global.get $leaf)))
    (struct.get $box 0 (global.get $box))
    (if (result i32) (ref.is_null (global.get $list))
      (then (i32.const -1)) (else (array.get $array (global.get $list) (i32.const 1)))))`;

function textOfFunction({ name, params, results, locals, body }: Func): string {
  const declared = [...locals].map(
    ([local, type], at) => `(${at < params.length ? "param" : "local"} ${local} ${type})`,
  );
  declared.splice(params.length, 0, `(result ${results.join(" ")})`);
  return `(func ${name} ${declared.join(" ")}\n    ${body.map(textOfTree).join("\n    ")})`;
}

export function textOf({ dialect, functions, elements }: Program): string {
  return [
    IMPORTS,
    dialect.isModern ? MORE_MEMORIES : "",
    OWN_PARTS,
    dialect.hasObjects ? OBJECTS : "",
    `(table $table funcref (elem ${elements.map(({ name }) => name).join(" ")}))`,
    ...functions.slice(-ENTRIES).map(({ name }, at) => `(export "run${at}" (func ${name}))`),
    `(func (export "hidden") (result i32) (global.get $hidden))`,
    `(func (export "meddle") (global.set $hidden (i32.add (global.get $hidden) (i32.const 7))))`,
    ...functions.map(textOfFunction),
  ].join("\n  ");
}
