; A call may be marked `tail` while no address on the stack has got out.

declare void @work()
declare void @take(ptr)

; The address gets out only later.
define void @src.before-leak() {
entry:
  %slot = alloca i32
  call void @work()
  call void @take(ptr %slot)
  ret void
}
define void @tgt.before-leak() {
entry:
  %slot = alloca i32
  tail call void @work()
  call void @take(ptr %slot)
  ret void
}
