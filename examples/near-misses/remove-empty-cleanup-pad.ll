; passes: simplifycfg

declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @release(i32)

; The cleanup has something to release.
define void @no-cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %done unwind label %cleanup

cleanup:
  %pad = cleanuppad within none []
  call void @release(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller

done:
  ret void
}
