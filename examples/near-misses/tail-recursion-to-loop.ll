; passes: tailcallelim
declare void @show(i32)

; The numbers are shown on the way back, so the lowest comes first.
define void @nothing-after.effect(i32 %n) {
entry:
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %stop

again:
  %half = lshr i32 %n, 1
  call void @nothing-after.effect(i32 %half)
  call void @show(i32 %n)
  ret void

stop:
  ret void
}

; The load must see what the innermost call has stored.
define i32 @nothing-after.load(ptr %p, i1 %more) {
entry:
  br i1 %more, label %again, label %stop

again:
  %ignored = call i32 @nothing-after.load(ptr %p, i1 false)
  %stored = load i32, ptr %p
  ret i32 %stored

stop:
  store i32 7, ptr %p
  ret i32 0
}

; The inner call reads the outer call's slot. In a loop the two would be one slot.
define i32 @stack-unused(ptr %outer, i1 %more) {
entry:
  %own = alloca i32
  store i32 0, ptr %own
  br i1 %more, label %again, label %stop

again:
  store i32 7, ptr %own
  %result = call i32 @stack-unused(ptr %own, i1 false)
  ret i32 %result

stop:
  %seen = load i32, ptr %outer
  ret i32 %seen
}

; A test follows the call.
define void @returns(i32 %n, i1 %loud) {
entry:
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %stop

again:
  %half = lshr i32 %n, 1
  call void @returns(i32 %half, i1 %loud)
  br i1 %loud, label %tell, label %stop

tell:
  call void @show(i32 %n)
  br label %stop

stop:
  ret void
}

; Each call has an array of its own size.
define void @fixed-frame(i32 %n) {
entry:
  %array = alloca i32, i32 %n
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %stop

again:
  %half = lshr i32 %n, 1
  call void @fixed-frame(i32 %half)
  ret void

stop:
  ret void
}
