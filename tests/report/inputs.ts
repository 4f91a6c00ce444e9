// Inputs for the tests of remarks, the command line and the report.

const BODY = `
  bb.0:
    liveins: $x0, $x1, $w2
    %out:gpr64common = COPY $x0
    %in:gpr64common = COPY $x1
    %a:gpr32 = COPY $w2
    %first:gpr32 = ADDWrr %a, %a
    %second:gpr32 = ADDWrr %a, %a
    %start:gpr32 = MADDWrrr %first, %second, $wzr

  bb.1:
    successors: %bb.1(STAY), %bb.2(1)
    %sum:gpr32 = PHI %start, %bb.0, %next, %bb.1
    %loaded:gpr32 = LDRWui %in, 0 :: (load (s32) from %ir.in)
    %square:gpr32 = MADDWrrr %a, %a, $wzr
    %next:gpr32 = MADDWrrr %square, %loaded, %sum
    STRWui %next, %out, 0 :: (store (s32) into %ir.out)
    CBNZW %next, %bb.1

  bb.2:
    RET_ReallyLR
`;

/**
 * AArch64 functions in which %square is hoisted, %second is merged, and %loaded stays for the store, unless `%out`
 * has the attribute `noalias`. Each one's loop runs longer than that of the one before.
 */
export function mirOf(names: readonly string[], attribute = ""): string {
  const define = (name: string) =>
    `  define void @"${name}"(ptr ${attribute} %out, ptr %in, i32 %a) {\n    ret void\n  }\n`;
  const documents = names.map(
    (name, at) => `---\nname: '${name}'\ntracksRegLiveness: true\nbody: |${BODY.replace("STAY", String(10 + at))}...\n`,
  );
  return `--- |\n  target triple = "aarch64-linux-gnu"\n${names.map(define).join("")}...\n${documents.join("")}`;
}

/** The number of the first line that holds `part`. */
export const lineOf = (text: string, part: string): number =>
  text.split("\n").findIndex((line) => line.includes(part)) + 1;

export const IR = `target triple = "riscv64-unknown-linux-gnu"

define i64 @mix(i64 %a, i64 %b, i1 %c) {
entry:
  %x = mul i64 %a, 7046029254386353131
  br i1 %c, label %more, label %done

more:
  %y = xor i64 %x, 7046029254386353139
  %z = and i64 %y, 7046029254386353131
  ret i64 %z

done:
  ret i64 %x
}
`;
