; passes: gvn
; -0.0 equals 0.0, but its sign is different.
define i64 @interchangeable(double %x) {
entry:
  %is.zero = fcmp oeq double %x, 0.0
  br i1 %is.zero, label %zero, label %other

zero:
  %bits = bitcast double %x to i64
  ret i64 %bits

other:
  ret i64 1
}
