; passes: early-cse
; If %q is the same address as %p, the last store undoes the first.
define void @memory-unchanged(ptr %p, ptr %q) {
entry:
  %old = load i32, ptr %p
  store i32 7, ptr %q
  store i32 %old, ptr %p
  ret void
}

; A device may act on every write.
define void @plain-access(ptr %port) {
entry:
  %old = load i32, ptr %port
  store volatile i32 %old, ptr %port
  ret void
}
