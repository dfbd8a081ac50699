; passes: simplifycfg

declare i32 @__gxx_personality_v0(...)
declare void @work()
declare void @release()

; The pad has something to release.
define void @no-cleanup() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %done unwind label %cleanup

cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @release()
  resume { ptr, i32 } %thrown

done:
  ret void
}
