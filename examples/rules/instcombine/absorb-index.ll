; passes: instcombine<no-verify-fixpoint>
; a[i + 1] is one element past a[i].

define ptr @following(ptr %a, i64 %i) {
entry:
  %next = add i64 %i, 1
  %at = getelementptr i32, ptr %a, i64 %next
  ret ptr %at
}
