; passes: tailcallelim
declare void @fill(ptr)
declare void @flush()

; The callee writes to the slot, so the slot must still exist.
define void @stack-unused.passed() {
entry:
  %buffer = alloca i32
  call void @fill(ptr %buffer)
  ret void
}

; The callee can load the slot's address from where it was stored.
define void @stack-unused.escaped(ptr %registry) {
entry:
  %buffer = alloca i32
  store ptr %buffer, ptr %registry
  call void @flush()
  ret void
}

; The source has asked that this caller stays on the stack, perhaps for a backtrace.
define void @may-be-tail() {
entry:
  notail call void @flush()
  ret void
}
