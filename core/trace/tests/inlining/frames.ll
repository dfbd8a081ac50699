%pair = type { i32, i32 }

declare i32 @read(ptr)
declare void @release(i32) nounwind
declare i32 @personality(...)

define i32 @scratch(i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = tail call i32 @read(ptr null)
  %z = call i32 @read(ptr %slot)
  %is_same = icmp eq i32 %y, %z
  br i1 %is_same, label %same, label %other
same:
  ret i32 %x
other:
  ret i32 %z
}

define i32 @in_loop(i32 %x) {
entry:
  br label %loop
loop:
  %now = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = call i32 @scratch(i32 %now)
  %is_zero = icmp eq i32 %next, 0
  br i1 %is_zero, label %done, label %loop
done:
  ret i32 %now
}

define i32 @spoil(ptr byval(%pair) align 4 %own) {
entry:
  %old = load i32, ptr %own
  store i32 0, ptr %own
  ret i32 %old
}

define i32 @by_value(ptr %p) {
entry:
  %before = call i32 @spoil(ptr byval(%pair) align 4 %p)
  %after = load i32, ptr %p
  %sum = add i32 %before, %after
  ret i32 %sum
}

define i32 @guarded(ptr %p) personality ptr @personality {
entry:
  %first = call i32 @read(ptr %p)
  %second = invoke i32 @read(ptr null) to label %done unwind label %cleanup
done:
  ret i32 %second
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  call void @release(i32 %first)
  resume { ptr, i32 } %exception
}

define i32 @catching(ptr %p, i32 %fallback) personality ptr @personality {
entry:
  %one = invoke i32 @guarded(ptr %p) to label %again unwind label %handler
again:
  %two = invoke i32 @read(ptr %p) to label %done unwind label %handler
done:
  ret i32 %two
handler:
  %so_far = phi i32 [ %fallback, %entry ], [ %one, %again ]
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 %so_far
}

define i32 @not_catching(ptr %p) {
entry:
  %one = call i32 @guarded(ptr %p)
  ret i32 %one
}
