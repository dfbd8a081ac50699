; passes: early-cse
; Control reaches %then only if %small is true, so the select there always takes its first value.
define i32 @price(i32 %n, i32 %low, i32 %high) {
entry:
  %small = icmp slt i32 %n, 10
  br i1 %small, label %then, label %else

then:
  %price = select i1 %small, i32 %low, i32 %high
  ret i32 %price

else:
  ret i32 0
}
