; passes: accumulate-in-loop
; %v must read the parameter before the next turn's argument is copied over it.
define i32 @f(ptr byval(i32) align 4 %p, i32 %n) memory(read) nounwind willreturn {
entry:
  %s = alloca i32
  %z = icmp eq i32 %n, 0
  br i1 %z, label %stop, label %go
stop:
  ret i32 0
go:
  store i32 100, ptr %s
  %m = sub i32 %n, 1
  %r = call i32 @f(ptr byval(i32) align 4 %s, i32 %m)
  %v = load i32, ptr %p
  %t = add i32 %r, %v
  ret i32 %t
}
define i32 @main() {
  %s = alloca i32
  store i32 5, ptr %s
  %r = call i32 @f(ptr byval(i32) align 4 %s, i32 1)
  ret i32 %r
}
