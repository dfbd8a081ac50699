; In each of these, the callee that is marked `tail` may have learnt the address of the slot.

declare void @work()
declare void @take(ptr)
declare i32 @mark_place() returns_twice

; It got out just before.
define void @src.after-leak() {
entry:
  %slot = alloca i32
  call void @take(ptr %slot)
  call void @work()
  ret void
}
define void @tgt.after-leak() {
entry:
  %slot = alloca i32
  call void @take(ptr %slot)
  tail call void @work()
  ret void
}

; It got out on the last turn.
define void @src.next-turn() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @work()
  call void @take(ptr %slot)
  br label %loop
}
define void @tgt.next-turn() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  tail call void @work()
  call void @take(ptr %slot)
  br label %loop
}

; It got out before a jump back to the marked place.
define void @src.second-return() {
entry:
  %slot = alloca i32
  %again = call i32 @mark_place()
  call void @work()
  call void @take(ptr %slot)
  ret void
}
define void @tgt.second-return() {
entry:
  %slot = alloca i32
  %again = call i32 @mark_place()
  tail call void @work()
  call void @take(ptr %slot)
  ret void
}
