; passes: place-parallel-copies

declare void @work()
declare void @report(i32)
declare i32 @__CxxFrameHandler3(...)

; The back edge has not been split, so a copy in %loop would overwrite the %i that %done returns.
define i32 @no-critical-edge(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %i
}

; A block that ends in catchswitch may hold nothing else but phis.
define void @has-room() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %more unwind label %dispatch

more:
  invoke void @work() to label %done unwind label %dispatch

dispatch:
  %stage = phi i32 [ 1, %entry ], [ 2, %more ]
  %switch = catchswitch within none [label %handler] unwind to caller

handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @report(i32 %stage) [ "funclet"(token %pad) ]
  catchret from %pad to label %done

done:
  ret void
}
