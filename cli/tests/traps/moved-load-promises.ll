; passes: gvn
; The load that moves up runs on the path of %t too, where its !tbaa is not true.
define i32 @f(ptr %p, ptr %q, i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %known, label %top
known:
  store i32 7, ptr %p, !tbaa !3
  br label %home
top:
  br i1 %b, label %l, label %r
l:
  store i32 1, ptr %p, !tbaa !3
  br label %pred
r:
  call void @nop()
  br label %pred
pred:
  store float 2.0, ptr %q, !tbaa !4
  br i1 %c, label %home, label %other
other:
  %t = load i32, ptr %p
  ret i32 %t
home:
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define void @nop() { ret void }
@fmt = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %s = alloca i32
  %r = call i32 @f(ptr %s, ptr %s, i1 false, i1 true, i1 false)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
