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

; The store gives only one of the four bytes.
define i32 @usable(ptr %p) {
entry:
  store i8 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; The wide load is poison if %flag is, and the first byte is not.
define i8 @usable.poison(ptr %p, i8 %flag, ptr noalias %out) {
entry:
  %second = getelementptr i8, ptr %p, i64 1
  store i8 %flag, ptr %second
  %both = load i16, ptr %p
  store i16 %both, ptr %out
  %first = load i8, ptr %p
  ret i8 %first
}
