; passes: instcombine<no-verify-fixpoint>
; (s + n) - s is n.

define i64 @length(ptr %s, i64 %n) {
entry:
  %end = getelementptr i8, ptr %s, i64 %n
  %last = ptrtoint ptr %end to i64
  %first = ptrtoint ptr %s to i64
  %length = sub i64 %last, %first
  ret i64 %length
}
