; passes: remove-redundant-computation

; Both products are written `price * 3`, but the variable is assigned between them.
define i32 @operands-unchanged(i32 %old, i32 %new) {
entry:
  %price = alloca i32
  store i32 %old, ptr %price
  %first = load i32, ptr %price
  %before = mul i32 %first, 3
  store i32 %new, ptr %price
  %second = load i32, ptr %price
  %after = mul i32 %second, 3
  %rise = sub i32 %after, %before
  ret i32 %rise
}
