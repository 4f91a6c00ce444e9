; A little of everything that the reader has to step over.
source_filename = "sample.c"
target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"

%struct.pair = type { i32, [2 x i64] }
$shared = comdat any

@text = private constant [14 x i8] c"; not {a} \22)\0A\00", align 1
@pairs = global [4 x %struct.pair] zeroinitializer, comdat($shared), align 8
@alias = alias i32, ptr @pairs

define dso_local noundef i64 @mix(i64 noundef %value, ptr nocapture %out, i1 %flag) #0 personality ptr @handler {
entry:
  %seeded = xor i64 %value, 81985529216486895
  %lanes = insertelement <2 x i64> splat (i64 1), i64 %seeded, i64 0
  %sum = tail call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %lanes) #1
  switch i64 %sum, label %loop [
    i64 0, label %done
    i64 81985529216486895, label %done
  ], !prof !0

loop:
  %state = phi i64 [ 81985529216486903, %entry ], [ %next, %again ]
  %next = mul nuw i64 %state, 81985529216486911
  store volatile i64 %next, ptr inttoptr (i64 151488237568 to ptr), align 8
  %old = atomicrmw add ptr inttoptr (i64 151488237576 to ptr), i64 1 syncscope("agent") seq_cst, align 8
  invoke void @report(ptr nonnull @text, double 1.5e+00)
          to label %again unwind label %caught

again:
  store i32 7, ptr getelementptr inbounds nuw (i8, ptr @pairs, i64 24), align 8
  br i1 %flag, label %loop, label %done

caught:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %thrown

done:
  %result = phi i64 [ 0, %entry ], [ 0, %entry ], [ %next, %again ]
  ret i64 %result
}

declare void @report(ptr, double)
declare i32 @handler(...)
declare i64 @llvm.vector.reduce.add.v2i64(<2 x i64>) #1

attributes #0 = { nounwind "target-features"="+neon" }
attributes #1 = { memory(none) }

!llvm.ident = !{!1}
!0 = !{!"branch_weights", i32 9, i32 1, i32 1}
!1 = !{!"by hand"}
