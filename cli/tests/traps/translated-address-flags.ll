; passes: gvn
; %maybe is poison here, so it cannot stand for the address that %a has on that path.
@sink = global ptr null
define i32 @f(ptr %base, i64 %i, i64 %j, i1 %c) {
entry:
  %q = getelementptr nuw i8, ptr %base, i64 4
  br i1 %c, label %l, label %r
l:
  %maybe = getelementptr nuw i8, ptr %q, i64 %i
  store ptr %maybe, ptr @sink
  %half = getelementptr i8, ptr %base, i64 %i
  %real = getelementptr i8, ptr %half, i64 4
  store i32 1, ptr %real
  store i32 2, ptr %base
  br label %m
r:
  %o = getelementptr i8, ptr %q, i64 %j
  store i32 3, ptr %o
  br label %m
m:
  %k = phi i64 [ %i, %l ], [ %j, %r ]
  %a = getelementptr i8, ptr %q, i64 %k
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @main() {
  %s = alloca [4 x i32]
  %r = call i32 @f(ptr %s, i64 -4, i64 0, i1 true)
  ret i32 %r
}
