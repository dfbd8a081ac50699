; passes: gvn
; Control reaches %week only if %days is 7, so the product there is a constant.
define i32 @hours(i32 %days) {
entry:
  %is.week = icmp eq i32 %days, 7
  br i1 %is.week, label %week, label %other

week:
  %hours = mul i32 %days, 24
  ret i32 %hours

other:
  ret i32 -1
}
