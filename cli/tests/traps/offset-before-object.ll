; passes: gvn
; %x may point before its object, so %q may be at the object's start.
@g = global [4 x i32] zeroinitializer
@h = global [4 x i32] zeroinitializer
define i32 @f(ptr %x, i1 %c) {
  %s = select i1 %c, ptr getelementptr (i8, ptr @g, i64 -4), ptr getelementptr (i8, ptr @h, i64 -4)
  %p = getelementptr i32, ptr %s, i64 1
  %q = getelementptr i32, ptr %x, i64 1
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @main() {
  %r = call i32 @f(ptr getelementptr (i8, ptr @g, i64 -4), i1 true)
  ret i32 %r
}
