; passes: instcombine<no-verify-fixpoint>
; In %yes, %ok is true.

define i32 @code(i1 %ok, ptr %out) {
entry:
  br i1 %ok, label %yes, label %no

yes:
  store i1 %ok, ptr %out
  ret i32 0

no:
  ret i32 -1
}
