; passes: instcombine<no-verify-fixpoint>
; The result is s + 1 or s + 0.

define ptr @skip_sign(ptr %s, i1 %signed) {
entry:
  %next = getelementptr i8, ptr %s, i64 1
  %digits = select i1 %signed, ptr %next, ptr %s
  ret ptr %digits
}
