; passes: lvn
; x = b + 1; b = x; return b + 1. The two sums look alike, but b has another value in the second.
define i64 @same-value.assigned(i64 %n) {
entry:
  %b = alloca i64
  store i64 %n, ptr %b
  %old = load i64, ptr %b
  %first = add i64 %old, 1
  store i64 %first, ptr %b
  %new = load i64, ptr %b
  %again = add i64 %new, 1
  ret i64 %again
}

; %q may be the same address as %p.
define i64 @same-value.memory(ptr %p, ptr %q) {
entry:
  %first = load i64, ptr %p
  store i64 7, ptr %q
  %again = load i64, ptr %p
  %sum = add i64 %first, %again
  ret i64 %sum
}

; The table of %entry is thrown away at the end of that block.
define i64 @same-block(i64 %a, i64 %b) {
entry:
  %first = add i64 %a, %b
  br label %next

next:
  %again = add i64 %a, %b
  %square = mul i64 %first, %again
  ret i64 %square
}
