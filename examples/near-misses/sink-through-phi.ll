; passes: sink-through-phi

; After the join, a load through %p would read the 0.
define i32 @not-overwritten(i1 %first, ptr %p, ptr %q) {
entry:
  br i1 %first, label %left, label %right

left:
  %x = load i32, ptr %p
  store i32 0, ptr %p
  br label %join

right:
  %y = load i32, ptr %q
  br label %join

join:
  %value = phi i32 [ %x, %left ], [ %y, %right ]
  ret i32 %value
}
