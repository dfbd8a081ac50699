; passes: simplifycfg
; %inner does nothing, so the second call can unwind straight to %outer.
declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @release(i32)

define void @run() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %more unwind label %outer

more:
  invoke void @work() to label %done unwind label %inner

inner:
  %idle = cleanuppad within none []
  cleanupret from %idle unwind label %outer

outer:
  %stage = phi i32 [ 1, %entry ], [ 2, %inner ]
  %pad = cleanuppad within none []
  call void @release(i32 %stage) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller

done:
  ret void
}
