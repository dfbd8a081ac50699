; passes: gvn
declare void @change(ptr)
declare void @check() memory(inaccessiblemem: readwrite)

; @change might free %p, and the loop may end before it loads from %p again.
define i32 @never-freed(ptr %p, i1 %c, i32 %n) {
entry:
  br label %loop

loop:
  %v = load i32, ptr %p
  br i1 %c, label %rare, label %latch

rare:
  call void @change(ptr %p)
  br label %latch

latch:
  %more = icmp slt i32 %v, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %v
}

; @check may end the program before the load, which would trap.
define i32 @sure-to-run(ptr %q, i1 %c, i32 %n) {
entry:
  br label %loop

loop:
  call void @check()
  %v = load i32, ptr null
  br i1 %c, label %rare, label %latch

rare:
  call void @change(ptr %q)
  br label %latch

latch:
  %more = icmp slt i32 %v, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %v
}
