; passes: sccp
; After the test, %total is not negative, so it can be divided as an unsigned number.
define i8 @half(i8 %total) {
entry:
  %is_negative = icmp slt i8 %total, 0
  br i1 %is_negative, label %refuse, label %divide

refuse:
  ret i8 0

divide:
  %half = sdiv i8 %total, 2
  ret i8 %half
}
