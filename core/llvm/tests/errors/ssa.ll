define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x ; error 3: the definition of `%x` in `%then` does not dominate this use
}
; ----
define i32 @f() {
  %a = add i32 %b, 1 ; error 3: it is defined further down the block
  %b = add i32 1, 1
  ret i32 %a
}
; ----
define i32 @f() {
  %a = add i32 %a, 1 ; error 3: only a phi can use its own result
  ret i32 %a
}
; ----
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  %r = phi i32 [ %x, %then ], [ %x, %entry ] ; error 3: control can arrive from `%entry` without
  ret i32 %r
}
; ----
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %then ] ; error 3: no entry for `%entry`, which is a predecessor of `%join`
  ret i32 %r
}
; ----
define i32 @f() {
entry:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %join ] ; error 3: an entry for `%join`, which does not branch
  ret i32 %r
}
; ----
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %r = phi i32 [ 1, %entry ] ; error 3: expected 2 for `%entry`, found 1
  ret i32 %r
}
; ----
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %entry ] ; error 3: two different values from `%entry`
  ret i32 %r
}
; ----
define i32 @f() {
entry:
  br label %join
join:
  %x = add i32 1, 2
  %r = phi i32 [ 1, %entry ] ; error 3: phis must come first
  ret i32 %r
}
; ----
define void @f() {
entry:
  br label %entry ; error 3: nothing may branch to the entry block
}
; ----
define void @f(i8 %x) {
  switch i8 %x, label %a [ i8 -1, label %a i8 255, label %a ] ; error 3: two cases for `-1`
a:
  ret void
}
; ----
define i32 @f(ptr %g) {
  %r = musttail call i32 %g(ptr %g) ; error 3: must be followed by `ret`
  unreachable
}
