; passes: early-cse
declare i32 @next()

; The call may do more than give its result.
define void @no-effect() {
entry:
  %skipped = call i32 @next()
  ret void
}
