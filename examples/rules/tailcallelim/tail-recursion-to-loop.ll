; passes: tailcallelim
; Euclid's algorithm. The result of the call is returned as it is.
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %stop, label %again

stop:
  ret i32 %a

again:
  %rest = urem i32 %a, %b
  %result = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %result
}
