; passes: instcombine<no-verify-fixpoint>
; 16 bytes and then 4 more are 20 bytes.

define ptr @inner_field(ptr %outer) {
entry:
  %inner = getelementptr i8, ptr %outer, i64 16
  %field = getelementptr i8, ptr %inner, i64 4
  ret ptr %field
}
