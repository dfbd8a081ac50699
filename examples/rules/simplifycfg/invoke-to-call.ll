; passes: simplifycfg
; @length is nounwind, so the edge to %cleanup is never taken.
declare i32 @__gxx_personality_v0(...)
declare i32 @length() nounwind
declare void @release()

define i32 @measure() personality ptr @__gxx_personality_v0 {
entry:
  %n = invoke i32 @length() to label %done unwind label %cleanup

cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @release()
  resume { ptr, i32 } %thrown

done:
  ret i32 %n
}
