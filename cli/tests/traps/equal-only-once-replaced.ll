; passes: lvn-propagate-copy,lvn-apply-identity
; %x and %y are equal only after one has replaced the other, and no rule here does that.
define i8 @f(i8 %a, i8 %b) {
  %v = alloca i8
  %w = alloca i8
  %x = add nsw i8 %a, %b
  store i8 %x, ptr %v
  %y = add i8 %a, %b
  store i8 %y, ptr %w
  %r = load i8, ptr %w
  ret i8 %r
}
define i8 @fr(i8 %a, ptr %p, ptr %q) {
  %x = freeze i8 %a
  %y = freeze i8 %a
  store i8 %x, ptr %p
  store i8 %y, ptr %q
  %r = sub i8 %x, %y
  ret i8 %r
}
define i32 @main() {
  %r = call i8 @f(i8 100, i8 100)
  %wide = zext i8 %r to i32
  ret i32 %wide
}
