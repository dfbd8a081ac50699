; passes: tailcallelim
; 4 - (2 - (1 - 0)) is 3, but in the other order the result differs.
define i32 @any-order(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %again

stop:
  ret i32 0

again:
  %half = lshr i32 %n, 1
  %rest = call i32 @any-order(i32 %half)
  %difference = sub i32 %n, %rest
  ret i32 %difference
}
