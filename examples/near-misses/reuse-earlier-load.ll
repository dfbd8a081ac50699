; passes: early-cse
declare void @update()

; %q may be the same address as %p.
define i32 @memory-unchanged.store(ptr %p, ptr %q) {
entry:
  %first = load i32, ptr %p
  store i32 7, ptr %q
  %again = load i32, ptr %p
  %sum = add i32 %first, %again
  ret i32 %sum
}

; The function may write anywhere.
define i32 @memory-unchanged.call(ptr %p) {
entry:
  %first = load i32, ptr %p
  call void @update()
  %again = load i32, ptr %p
  %sum = add i32 %first, %again
  ret i32 %sum
}

; One of the paths into %done writes.
define i32 @memory-unchanged.join(ptr %p, i1 %c) {
entry:
  %first = load i32, ptr %p
  br i1 %c, label %then, label %done

then:
  store i32 7, ptr %p
  br label %done

done:
  %again = load i32, ptr %p
  %sum = add i32 %first, %again
  ret i32 %sum
}

; The path that skips %then has not loaded anything.
define i32 @dominates(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %done

then:
  %first = load i32, ptr %p
  br label %done

done:
  %extra = phi i32 [ %first, %then ], [ 0, %entry ]
  %again = load i32, ptr %p
  %sum = add i32 %extra, %again
  ret i32 %sum
}

; The first load read only one of the four bytes.
define i32 @same-type(ptr %p) {
entry:
  %byte = load i8, ptr %p
  %word = load i32, ptr %p
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %word
  ret i32 %sum
}

; A device may give another value each time.
define i32 @plain-access(ptr %port) {
entry:
  %first = load volatile i32, ptr %port
  %again = load volatile i32, ptr %port
  %sum = add i32 %first, %again
  ret i32 %sum
}
