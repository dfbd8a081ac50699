; passes: inline
; The functions whose names start with `callee` are only there to be called.

; The programmer has asked for this function to stay a call.
define i32 @not-noinline(i32 %x) {
entry:
  %y = call i32 @callee.marked(i32 %x)
  ret i32 %y
}

define i32 @callee.marked(i32 %x) noinline {
entry:
  ret i32 %x
}

; Another file may define its own @callee.weak, and then the call runs that one.
define i32 @final-body() {
entry:
  %y = call i32 @callee.weak()
  ret i32 %y
}

define weak i32 @callee.weak() {
entry:
  ret i32 0
}

; A `musttail` call must reuse the caller's stack frame.
define i32 @plain-call(i32 %x) {
entry:
  %y = musttail call i32 @callee.plain(i32 %x)
  ret i32 %y
}

define i32 @callee.plain(i32 %x) {
entry:
  ret i32 %x
}

; The callee may use instructions that the caller's processor lacks.
define i32 @same-settings(i32 %x) {
entry:
  %y = call i32 @callee.wide(i32 %x)
  ret i32 %y
}

define i32 @callee.wide(i32 %x) "target-features"="+avx2" {
entry:
  ret i32 %x
}

; In the caller, `va_start` would look for the caller's own arguments.
define void @copyable(ptr %list) {
entry:
  call void (ptr, ...) @callee.variadic(ptr %list, i32 7)
  ret void
}

define void @callee.variadic(ptr %list, ...) {
entry:
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

; Each copy would bring another call of the same function.
define i32 @not-recursive(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %more
base:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %rest = call i32 @not-recursive(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}

; Every level of the recursion would hold the callee's 4 KiB buffer.
define void @no-veto(i1 %again) {
entry:
  call void @callee.buffer()
  br i1 %again, label %more, label %done
more:
  call void @no-veto(i1 false) noinline
  br label %done
done:
  ret void
}

define void @callee.buffer() {
entry:
  %buffer = alloca [4096 x i8]
  call void @fill(ptr %buffer)
  ret void
}

; Each of the eight calls in the callee costs 35.
define void @cheap(ptr %p, i1 %wanted) {
entry:
  call void @callee.long(ptr %p, i1 %wanted)
  ret void
}

define void @callee.long(ptr %p, i1 %wanted) {
entry:
  br i1 %wanted, label %work, label %done
work:
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  call void @fill(ptr %p)
  br label %done
done:
  ret void
}

declare void @fill(ptr)
declare void @llvm.va_start.p0(ptr)
