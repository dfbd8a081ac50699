; passes: tailcallelim
; No instruction may come between a musttail call and its ret.
define i32 @g(i32 %n) { ret i32 3 }
define i32 @f(i32 %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %stop, label %go
stop:
  %x = musttail call i32 @g(i32 %n)
  ret i32 %x
go:
  %m = sub i32 %n, 1
  %r = call i32 @f(i32 %m)
  %t = add i32 %r, %n
  ret i32 %t
}
define i32 @main() {
  %r = call i32 @f(i32 2)
  ret i32 %r
}
