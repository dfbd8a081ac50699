target triple = "arm64-apple-macosx"
%pair = type { i32, <{ i8, [3 x i8] }> }

define void @spoil(ptr byval(%pair) %p) { store i32 9, ptr %p ret void }
; by_value [1, 2] => 1
; by_value [1] => the 8-byte access
define i32 @by_value(ptr %p) { call void @spoil(ptr byval(%pair) %p) %r = load i32, ptr %p ret i32 %r }

define double @second(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  %r = va_arg ptr %list, double
  ret double %r
}
; variadic 2.5 => 2.5
define double @variadic(double %x) { %r = call double (i32, ...) @second(i32 2, i32 1, double %x) ret double %r }

; invoked 4 => 24
define i32 @invoked(i32 %n) personality ptr null {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = sub i32 %n, 1
  %rest = invoke i32 @invoked(i32 %less) to label %back unwind label %caught
back:
  %product = mul i32 %rest, %n
  br label %done
caught:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  %r = phi i32 [1, %entry], [%product, %back]
  ret i32 %r
}

; third 1 => 0.333333333333333333342
define x86_fp80 @third(i8 %n) { %a = sitofp i8 %n to x86_fp80 %r = fdiv x86_fp80 %a, 0xK4000C000000000000000 ret x86_fp80 %r }

; barrier 3 => 3
define i8 @barrier(i8 %n) { call void asm sideeffect "", "r,~{memory}"(i8 %n) ret i8 %n }
