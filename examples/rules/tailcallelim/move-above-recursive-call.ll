; passes: tailcallelim
; The sum of a number's digits. The last digit does not depend on the call.
define i32 @digits(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %again

stop:
  ret i32 0

again:
  %tens = udiv i32 %n, 10
  %rest = call i32 @digits(i32 %tens)
  %last = urem i32 %n, 10
  %sum = add i32 %rest, %last
  ret i32 %sum
}
