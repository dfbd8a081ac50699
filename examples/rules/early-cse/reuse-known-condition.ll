; passes: early-cse
; %again is the same test as %small, which is true wherever %inner runs.
define i1 @twice(i32 %n, i1 %c) {
entry:
  %small = icmp slt i32 %n, 10
  br i1 %small, label %then, label %else

then:
  br i1 %c, label %inner, label %else

inner:
  %again = icmp sgt i32 10, %n
  ret i1 %again

else:
  ret i1 %c
}
