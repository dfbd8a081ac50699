; passes: tailcallelim
; The factorial. A product is the same in any order, so it can be built up on the way in.
define i32 @factorial(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %again

stop:
  ret i32 1

again:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}
