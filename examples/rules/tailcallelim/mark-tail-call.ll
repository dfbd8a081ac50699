; passes: tailcallelim
; The function has no stack slot, so no callee can use one.
declare i32 @next(i32)

define i32 @forward(i32 %n) {
entry:
  %result = call i32 @next(i32 %n)
  ret i32 %result
}
