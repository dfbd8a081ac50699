define void @f() {
  br label %exti ; error 12: the label `%exti` is not defined; did you mean `%exit`?
exit:
  ret void
}
; ----
define i32 @f() {
  ret i32 %x ; error 11: the value `%x` is not defined
}
; ----
define i32 @f(i32 %x) {
  %x = add i32 1, 2 ; error 3: `%x` is defined twice
  ret i32 %x
}
; ----
define void @f() {
a:
  br label %a
a: ; error 1: `a` is defined twice
  ret void
}
; ----
declare void @f()
declare void @f() ; error 14: `@f` is defined twice
; ----
define i32 @f(i32 %0) {
  %1 = add i32 %0, 1 ; error 3: expected %2 or higher
  ret i32 %1
}
; ----
define i32 @f(i32 %x) {
  br label %x ; error 12: `%x` is a value, but expected a label here
}
; ----
@g = global ptr blockaddress(@f, %gone) ; error 17: no block of this name
define void @f() {
  ret void
}
; ----
@g = global ptr blockaddress(@f, %b) ; error 17: this function has no body
