; passes: apply-law

; Division rounds towards zero and a shift does not, so they differ if %n is negative.
define i32 @side-condition(i32 %n) {
entry:
  %eighth = sdiv i32 %n, 8
  ret i32 %eighth
}

; No single shift multiplies by 6.
define i32 @side-condition.six(i32 %n) {
entry:
  %times = mul i32 %n, 6
  ret i32 %times
}

; Without nsw the product may wrap, and then dividing does not undo it.
define i8 @has-flags(i8 %n) {
entry:
  %times = mul i8 %n, 6
  %third = sdiv i8 %times, 3
  ret i8 %third
}
