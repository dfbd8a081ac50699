; passes: lvn-apply-identity
; y = n; return y - n. Both operands have the same number.
define i64 @nothing(i64 %n) {
entry:
  %y = alloca i64
  store i64 %n, ptr %y
  %copy = load i64, ptr %y
  %difference = sub i64 %copy, %n
  ret i64 %difference
}
