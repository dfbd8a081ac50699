; passes: instcombine<no-verify-fixpoint>
; c >= '0' && c <= '9' needs only one comparison.

define i1 @is_digit(i32 %c) {
entry:
  %from = icmp sgt i32 %c, 47
  %upto = icmp slt i32 %c, 58
  %digit = and i1 %from, %upto
  ret i1 %digit
}
