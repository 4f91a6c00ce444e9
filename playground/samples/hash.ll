; Paste the output of: clang-22 -O2 -S -emit-llvm FILE.c -o -
; Each of these constants takes several instructions to build on RISC-V.
target triple = "riscv64-unknown-linux-gnu"

define i64 @hash(ptr %words, i64 %count) {
entry:
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %done, label %start

start:
  br label %loop

loop:
  %i = phi i64 [ 0, %start ], [ %next, %join ]
  %state = phi i64 [ 1, %start ], [ %mixed, %join ]
  %at = getelementptr i64, ptr %words, i64 %i
  %word = load i64, ptr %at
  %negative = icmp slt i64 %word, 0
  br i1 %negative, label %flip, label %join

flip:
  %flipped = xor i64 %word, 7046029254386353139
  br label %join

join:
  %chosen = phi i64 [ %flipped, %flip ], [ %word, %loop ]
  %sum = add i64 %state, %chosen
  %mixed = mul i64 %sum, 7046029254386353131
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  %result = phi i64 [ 0, %entry ], [ %mixed, %join ]
  ret i64 %result
}
