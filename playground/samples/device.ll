; Paste the output of: clang-22 -O2 -S -emit-llvm FILE.c -o -
; RISC-V needs several instructions for each of these constants.
target triple = "riscv64-unknown-linux-gnu"

define i64 @send(i64 %key, i64 %word, i1 %urgent) {
entry:
  %a = xor i64 %key, 7046029254386353131
  %b = mul i64 %a, 7046029254386353147
  store volatile i64 %b, ptr inttoptr (i64 274945015808 to ptr)
  br i1 %urgent, label %hurry, label %done

hurry:
  %c = add i64 %word, 7046029254386353163
  store volatile i64 %c, ptr inttoptr (i64 274945015816 to ptr)
  br label %done

done:
  %status = load volatile i64, ptr inttoptr (i64 274945015840 to ptr)
  %d = and i64 %status, 7046029254386353131
  %e = or i64 %d, 81985529216486895
  ret i64 %e
}
