; passes: instcombine<no-verify-fixpoint>
; Both paths end by storing through %out.

define void @set_sign(i1 %down, ptr %out) {
entry:
  br i1 %down, label %less, label %more

less:
  store i32 -1, ptr %out
  br label %join

more:
  store i32 1, ptr %out
  br label %join

join:
  ret void
}
