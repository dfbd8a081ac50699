define void @f(i32 %i, float %f, ptr %p) {
  %y = add i64 %i, 1 ; error 16: `%i` has type i32, but expected i64 here
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = add float %f, %f ; error 3: `%f` has type float, but expected an integer
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = fcmp oeq i32 %i, %i ; error 3: expected a floating-point number
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = load i32, i32 %i ; error 3: expected a pointer
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = select i32 %i, i32 1, i32 2 ; error 3: expected i1 here
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = select i1 true, i32 1, i64 2 ; error 3: `2` has type i64, but expected i32
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = zext i32 %i to i8 ; error 3: `zext` cannot turn i32 into i8
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = bitcast ptr %p to i64 ; error 3: `bitcast` cannot turn ptr into i64
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = getelementptr { i8 }, ptr %p, i32 0, i32 %i ; error 3: must be an i32 constant that picks a field
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = getelementptr i8, ptr %p, i32 0, i32 0 ; error 3: more indices than the type has levels
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = extractvalue [2 x i8] undef, 2 ; error 3: must pick a member
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  %y = extractelement i32 %i, i32 0 ; error 3: expected a vector
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  call void (i32) %p() ; error 3: number of arguments
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  call void (i32) %p(float %f) ; error 3: expected i32 here
  ret void
}
; ----
define void @f(i32 %i, float %f, ptr %p) {
  ret i32 %i ; error 3: expected void here
  ret void
}
; ----
define i32 @f() {
  ret i32 %later ; error 11: `%later` has type i8, but expected i32 here
dead:
  %later = add i8 1, 2
  unreachable
}
