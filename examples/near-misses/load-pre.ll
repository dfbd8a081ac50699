; passes: gvn
declare void @check(ptr) memory(inaccessiblemem: readwrite)

; A device may have changed the register.
define i32 @plain-load(ptr %register, i1 %c) {
entry:
  br i1 %c, label %write, label %skip

write:
  store i32 1, ptr %register
  br label %done

skip:
  br label %done

done:
  %v = load volatile i32, ptr %register
  ret i32 %v
}

; %p and %q may be the same pointer.
define i32 @unchanged(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %write, label %skip

write:
  store i32 1, ptr %p
  br label %done

skip:
  br label %done

done:
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; The paths meet in %test, and the load does not always follow.
define i32 @at-join(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %c, label %write, label %test

write:
  store i32 1, ptr %p
  br label %test

test:
  br i1 %d, label %read, label %leave

read:
  %v = load i32, ptr %p
  ret i32 %v

leave:
  ret i32 0
}

; Two of the three paths lack the value.
define i32 @one-copy(ptr %p, i32 %kind) {
entry:
  switch i32 %kind, label %write [ i32 1, label %one
                                   i32 2, label %two ]

write:
  store i32 1, ptr %p
  br label %done

one:
  br label %done

two:
  br label %done

done:
  %v = load i32, ptr %p
  ret i32 %v
}

; @check may end the program if %p is null.
define i32 @sure-to-run(ptr %p, i1 %c) {
entry:
  br i1 %c, label %write, label %skip

write:
  store i32 1, ptr %p
  br label %done

skip:
  br label %done

done:
  call void @check(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; The value is missing on the back edge, and %loop can also go to %done.
define i32 @own-block(ptr %p, ptr %q) {
entry:
  store i32 5, ptr %p
  br label %loop

loop:
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %more = icmp sgt i32 %v, 0
  br i1 %more, label %loop, label %done

done:
  ret i32 %v
}

; LLVM copies casts and `getelementptr`s, but would have to copy the `add` too.
define i32 @address-known(ptr %array, i64 %i, i64 %j, i1 %c) {
entry:
  br i1 %c, label %write, label %skip

write:
  %after = add i64 %i, 1
  %target = getelementptr i32, ptr %array, i64 %after
  %byte = getelementptr i8, ptr %target, i64 1
  store i8 1, ptr %byte
  br label %done

skip:
  br label %done

done:
  %k = phi i64 [ %i, %write ], [ %j, %skip ]
  %index = add i64 %k, 1
  %element = getelementptr i32, ptr %array, i64 %index
  %first = getelementptr i8, ptr %element, i64 1
  %v = load i8, ptr %first
  %wide = zext i8 %v to i32
  ret i32 %wide
}
