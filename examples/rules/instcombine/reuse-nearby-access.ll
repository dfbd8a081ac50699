; passes: instcombine<no-verify-fixpoint>
; The load reads what the line above it stored.

define i32 @set(ptr %p, i32 %n) {
entry:
  store i32 %n, ptr %p
  %again = load i32, ptr %p
  ret i32 %again
}
