; passes: instcombine<no-verify-fixpoint>
; Both paths add 1, so one addition after the join is enough.

define i32 @after(i1 %first, i32 %x, i32 %y) {
entry:
  br i1 %first, label %left, label %right

left:
  %after.x = add i32 %x, 1
  br label %join

right:
  %after.y = add i32 %y, 1
  br label %join

join:
  %after = phi i32 [ %after.x, %left ], [ %after.y, %right ]
  ret i32 %after
}
