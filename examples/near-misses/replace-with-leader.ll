; passes: gvn
; Neither sum is computed on the way to the other.
define i32 @dominates(i32 %a, i32 %b, i1 %c) {
entry:
  br i1 %c, label %left, label %right

left:
  %x = add i32 %a, %b
  ret i32 %x

right:
  %y = add i32 %a, %b
  ret i32 %y
}
