; passes: early-cse
; Once %again is replaced, the subtraction has the same value on both sides.
define i32 @nothing(i32 %a, i32 %b) {
entry:
  %first = mul i32 %a, %b
  %again = mul i32 %a, %b
  %difference = sub i32 %first, %again
  ret i32 %difference
}
