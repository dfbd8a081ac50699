; passes: early-cse
; %q may be the same address as %p.
define i32 @not-read(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  %seen = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %seen
}

; A device may act on every write.
define void @plain-access(ptr %port) {
entry:
  store volatile i32 1, ptr %port
  store i32 2, ptr %port
  ret void
}

; The first store is dead, but finding that out is left to LLVM's pass dse.
define void @last-store(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 7, ptr %q
  store i32 2, ptr %p
  ret void
}
