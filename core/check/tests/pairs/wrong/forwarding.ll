; Each looks like a load that is forwarded, and breaks one thing that proof/loads/ must check.

; The new load also runs on the way to %leave.
define i32 @src.speculated(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %done
skip:
  br i1 %d, label %done, label %leave
leave:
  ret i32 0
done:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt.speculated(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %done
skip:
  %early = load i32, ptr %p
  br i1 %d, label %done, label %leave
leave:
  ret i32 0
done:
  %v = phi i32 [ 1, %write ], [ %early, %skip ]
  ret i32 %v
}

; The second store covers the last byte.
define i32 @src.overlap(ptr %p) {
entry:
  %next = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p
  store i16 7, ptr %next, align 1
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt.overlap(ptr %p) {
entry:
  %next = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p
  store i16 7, ptr %next, align 1
  ret i32 1
}

; The store of the iteration before went to another element.
define i32 @src.moving(ptr %p) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %loop ]
  %e = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %e
  store i32 1, ptr %e
  %more = icmp eq i64 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

define i32 @tgt.moving(ptr %p) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %loop ]
  %e = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %e
  %more = icmp eq i64 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 1
}

; The first load is poison outside its range.
define i32 @src.promised(ptr %p) {
entry:
  %first = load i32, ptr %p, !range !{i32 0, i32 2}
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt.promised(ptr %p) {
entry:
  %first = load i32, ptr %p, !range !{i32 0, i32 2}
  ret i32 %first
}
