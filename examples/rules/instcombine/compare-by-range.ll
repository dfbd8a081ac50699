; passes: instcombine<no-verify-fixpoint>
; In %small, n is at most 9. So n > 8 is true only for 9.

define i1 @is_nine(i32 %n) {
entry:
  %digit = icmp ult i32 %n, 10
  br i1 %digit, label %small, label %large

small:
  %top = icmp ugt i32 %n, 8
  ret i1 %top

large:
  ret i1 false
}
