; passes: inline
; This call passes false for %verbose, so the branch in the copy always goes to %work.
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
