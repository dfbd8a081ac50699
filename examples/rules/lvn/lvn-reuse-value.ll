; passes: lvn-reuse-value
; x = a + b; y = b + a; return y. The second sum gets the number of the first, which x still holds.
define i64 @sums(i64 noundef %a, i64 noundef %b) {
entry:
  %x = alloca i64
  %y = alloca i64
  %first = add i64 %a, %b
  store i64 %first, ptr %x
  %again = add i64 %b, %a
  store i64 %again, ptr %y
  %result = load i64, ptr %y
  ret i64 %result
}
