; passes: inline
; Once the copy of %report is gone, the blocks that are left always run one after the other.
define i32 @quietly(i32 %x) {
entry:
  %y = call i32 @step(i32 %x, i1 false)
  ret i32 %y
}

define i32 @step(i32 %x, i1 %verbose) {
entry:
  br i1 %verbose, label %report, label %work
report:
  call void @log(i32 %x)
  br label %work
work:
  %next = add i32 %x, 1
  ret i32 %next
}

declare void @log(i32)
