import { createEngine } from "windlass";
import { readMir } from "windlass/llvm";

export const IR = `--- |
  target triple = "x86_64-unknown-linux-gnu"

  declare void @note(i64)

  define i64 @scale(ptr noalias %out, ptr noalias %factor, i64 %count) {
  entry:
    %slot = alloca i64
    br label %loop

  loop:
    br label %loop
  }

...
`;

export const REGISTERS = `registers:
  - { id: 0, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 1, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 2, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 3, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 4, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 5, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 6, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 7, class: gr64, preferred-register: '', flags: [  ] }
  - { id: 8, class: gr64, preferred-register: '', flags: [  ] }
`;

/** A file as llc writes it. The load can leave the loop only because the IR keeps it apart from the store. */
export const CLEAN = `${IR}---
name:            scale
alignment:       16
tracksRegLiveness: true
isSSA:           true
${REGISTERS}liveins:
  - { reg: '$rdi', virtual-reg: '%0' }
frameInfo:
  maxAlignment:    8
stack:
  - { id: 0, name: slot, type: default, offset: 0, size: 8, alignment: 8, 
      stack-id: default, debug-info-variable: '' }
machineFunctionInfo: {}
body:             |
  bb.0.entry:
    successors: %bb.1(0x80000000)
    liveins: $rdi, $rsi, $rdx
  
    %0:gr64 = COPY $rdi
    %1:gr64 = COPY $rsi
    %2:gr64 = COPY $rdx
  
  bb.1.loop:
    successors: %bb.2(0x04000000), %bb.1(0x7c000000)
  
    %3:gr64 = PHI %2, %bb.0, %8, %bb.1
    %4:gr64 = MOV64rm %1, 1, $noreg, 0, $noreg :: (load (s64) from %ir.factor)
    %5:gr64 = IMUL64rr %3, %4, implicit-def dead $eflags
    %6:gr64 = IMUL64rr %3, %4, implicit-def dead $eflags
    %7:gr64 = ADD64rr %5, %6, implicit-def dead $eflags
    MOV64mr %0, 1, $noreg, 0, $noreg, %7 :: (store (s64) into %ir.out)
    %8:gr64 = DEC64r %3, implicit-def $eflags
    JCC_1 %bb.1, 5, implicit $eflags
    JMP_1 %bb.2
  
  bb.2:
    MOV64mr %stack.0.slot, 1, $noreg, 0, $noreg, %7 :: (store (s64) into %ir.slot)
    $rax = COPY %7
    RET 0, $rax
...
`;

export const engine = createEngine();

export function optimized(text: string, passes: any = ["licm", "cse"], options: any = {}): string {
  const module = readMir(engine, text, { fileName: "f.mir", ...options });
  try {
    for (const fn of module.functions) fn.run(passes, { verify: true, ...options.run });
    return module.print();
  } finally {
    module.dispose();
  }
}

/** An x86-64 function with no IR. `keys` go before its body, whose lines are indented here. */
export function bare(body: string, keys = ""): string {
  const lines = body.split("\n").map((line) => `${line.trim().startsWith("bb.") ? "  " : "    "}${line.trim()}\n`);
  return `# RUN: llc -mtriple=x86_64-- %s\n---\nname: f\n${keys}body: |\n${lines.join("")}...\n`;
}
