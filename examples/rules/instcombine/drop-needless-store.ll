; passes: instcombine<no-verify-fixpoint>
; Nothing can read the 0 before it is overwritten.

define void @set(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  store i32 %n, ptr %p
  ret void
}
