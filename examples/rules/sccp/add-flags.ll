; passes: sccp
; %digit is at most 15, so adding 48 cannot overflow.
define i32 @to_char(i32 %code) {
entry:
  %digit = and i32 %code, 15
  %char = add i32 %digit, 48
  ret i32 %char
}
