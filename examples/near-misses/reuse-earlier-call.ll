; passes: early-cse
declare i32 @next()
declare i64 @length(ptr) memory(read) nounwind willreturn

; Each call may give another number.
define i32 @repeatable() {
entry:
  %first = call i32 @next()
  %again = call i32 @next()
  %sum = add i32 %first, %again
  ret i32 %sum
}

; The store may make the string shorter.
define i64 @memory-unchanged(ptr %s) {
entry:
  %first = call i64 @length(ptr %s)
  store i8 0, ptr %s
  %again = call i64 @length(ptr %s)
  %sum = add i64 %first, %again
  ret i64 %sum
}

; The path that skips %then has not made the call.
define i64 @dominates(ptr %s, i1 %c) {
entry:
  br i1 %c, label %then, label %done

then:
  %first = call i64 @length(ptr %s)
  br label %done

done:
  %extra = phi i64 [ %first, %then ], [ 0, %entry ]
  %again = call i64 @length(ptr %s)
  %sum = add i64 %extra, %again
  ret i64 %sum
}
