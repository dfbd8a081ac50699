; passes: simplifycfg
; %cleanup has nothing to clean up: it only passes the exception on.
declare i32 @__gxx_personality_v0(...)
declare void @work()

define void @run() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work() to label %done unwind label %cleanup

cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown

done:
  ret void
}
