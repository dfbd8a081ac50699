; passes: early-cse
; The store writes back the value that is already at %p.
define i32 @touch(ptr %p) {
entry:
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  ret i32 %old
}
