; passes: simplifycfg

declare i32 @other(i1)

; A musttail call has to keep its own return.
define i32 @no-must-tail(i1 %delegate) {
entry:
  br i1 %delegate, label %pass.on, label %answer

pass.on:
  %result = musttail call i32 @other(i1 %delegate)
  ret i32 %result

answer:
  ret i32 0
}
