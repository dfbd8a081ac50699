; passes: instcombine<no-verify-fixpoint>
; 9 < n is the same as n > 9, which has its constant on the right.

define i1 @has_two_digits(i32 %n) {
entry:
  %big = icmp slt i32 9, %n
  ret i1 %big
}
