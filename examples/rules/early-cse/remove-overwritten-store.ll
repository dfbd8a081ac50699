; passes: early-cse
; Nothing reads the 0 before it is overwritten.
define void @set(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %next = add i32 %n, 1
  store i32 %next, ptr %p
  ret void
}
