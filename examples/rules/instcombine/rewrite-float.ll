; passes: instcombine<no-verify-fixpoint>
; 0.5 is exactly the reciprocal of 2.

define double @half(double %x) {
entry:
  %half = fdiv double %x, 2.0
  ret double %half
}
