; passes: gvn
; %p and %q may be the same pointer.
define i32 @unchanged(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; A device may have changed the register.
define i32 @plain-load(ptr %register) {
entry:
  store i32 1, ptr %register
  %v = load volatile i32, ptr %register
  ret i32 %v
}
