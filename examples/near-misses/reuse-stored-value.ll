; passes: early-cse
; %q may be the same address as %p.
define i32 @memory-unchanged(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %back = load i32, ptr %p
  ret i32 %back
}

; The path that skips %then has not stored anything.
define i32 @dominates(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %done

then:
  store i32 1, ptr %p
  br label %done

done:
  %back = load i32, ptr %p
  ret i32 %back
}

; The store wrote only one of the four bytes.
define i32 @same-type(ptr %p) {
entry:
  store i8 1, ptr %p
  %back = load i32, ptr %p
  ret i32 %back
}

; A device need not give back what was written to it.
define i32 @plain-access(ptr %port) {
entry:
  store i32 1, ptr %port
  %back = load volatile i32, ptr %port
  ret i32 %back
}
