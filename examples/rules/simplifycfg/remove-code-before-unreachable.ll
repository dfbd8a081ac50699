; passes: simplifycfg
; The store would run straight into unreachable, so it never runs. The call may not return.
declare void @complain()

define void @give_up(ptr %status) {
entry:
  call void @complain()
  store i32 -1, ptr %status
  unreachable
}
