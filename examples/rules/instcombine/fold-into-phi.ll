; passes: instcombine<no-verify-fixpoint>
; Each incoming value is a constant, so each can be shifted now.

define i32 @step(i1 %down) {
entry:
  br i1 %down, label %less, label %more

less:
  br label %join

more:
  br label %join

join:
  %sign = phi i32 [ -1, %less ], [ 1, %more ]
  %step = shl i32 %sign, 2
  ret i32 %step
}
