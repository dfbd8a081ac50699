; passes: simplifycfg

declare i32 @__C_specific_handler(...)
declare void @poke() nounwind

; Windows' __try also catches a bad memory access inside @poke.
define i32 @synchronous() personality ptr @__C_specific_handler {
entry:
  invoke void @poke() to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller

handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %done

done:
  %faulted = phi i32 [ 0, %entry ], [ 1, %handler ]
  ret i32 %faulted
}
