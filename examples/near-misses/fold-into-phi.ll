; passes: fold-into-phi

; The old phi would stay, so there would be two.
define i32 @only-user(i1 %down, ptr %out) {
entry:
  br i1 %down, label %less, label %join

less:
  br label %join

join:
  %sign = phi i32 [ -1, %less ], [ 1, %entry ]
  store i32 %sign, ptr %out
  %step = shl i32 %sign, 2
  ret i32 %step
}
