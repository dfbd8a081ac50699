; passes: insert-computation
; On the edge from %l the expression is `and 3, 1`, which must be inserted only once.
define i64 @f(i64 %x, i1 %c, ptr %p) {
entry:
  br i1 %c, label %l, label %r
l:
  br label %j
r:
  %a = and i64 %x, 1
  store i64 %a, ptr %p
  br label %j
j:
  %s = phi i64 [ 3, %l ], [ %x, %r ]
  %v = and i64 %s, 1
  ret i64 %v
}
define i32 @main() {
  %slot = alloca i64
  %r = call i64 @f(i64 2, i1 true, ptr %slot)
  %low = trunc i64 %r to i32
  ret i32 %low
}
