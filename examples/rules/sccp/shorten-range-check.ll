; passes: sccp
; The test asks whether %day is 5 or 6. It is never above 6, so one limit is enough.
define i1 @is_weekend(i8 %count) {
entry:
  %day = urem i8 %count, 7
  %offset = add nsw i8 %day, -5
  %weekend = icmp ult i8 %offset, 2
  ret i1 %weekend
}
