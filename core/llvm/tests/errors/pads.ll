define i32 @f(ptr %g) personality ptr null {
  %x = invoke i32 %g() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup
  ret i32 %x ; error 3: does not dominate this use
done:
  ret i32 %x
}
; ----
define void @f() personality ptr null {
  br label %pad ; error 3: only unwinding may lead to a pad
pad:
  %e = landingpad i8 cleanup
  ret void
}
; ----
define void @f(ptr %g) personality ptr null {
  invoke void %g() to label %done unwind label %done ; error 3: unwinding must lead to a pad
done:
  ret void
}
; ----
define void @f() personality ptr null {
  ret void
pad:
  %x = add i32 1, 2
  %e = landingpad i8 cleanup ; error 3: a pad must come first
  ret void
}
; ----
define void @f() {
  ret void
pad:
  %e = landingpad i8 cleanup ; error 3: needs a `personality`
  ret void
}
; ----
define void @f() personality ptr null {
  ret void
dispatch:
  %s = catchswitch within none [label %done] unwind to caller ; error 3: must start with a `catchpad`
done:
  ret void
}
