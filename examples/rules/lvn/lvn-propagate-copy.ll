; passes: lvn-propagate-copy
; x = n * n; y = x; return y + 1. Both variables hold one number, and x had it first.
define i64 @next(i64 noundef %n) {
entry:
  %x = alloca i64
  %y = alloca i64
  %square = mul i64 %n, %n
  store i64 %square, ptr %x
  %original = load i64, ptr %x
  store i64 %original, ptr %y
  %copy = load i64, ptr %y
  %next = add i64 %copy, 1
  ret i64 %next
}
