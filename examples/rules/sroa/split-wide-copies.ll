; passes: sroa
; Two floats are copied from %z to %w as one integer. Copied one by one, they need no shifts.

define float @imaginary(float %re, float %im) {
entry:
  %w = alloca { float, float }, align 8
  %z = alloca { float, float }, align 8
  %z.im = getelementptr inbounds i8, ptr %z, i64 4
  store float %re, ptr %z
  store float %im, ptr %z.im
  %both = load i64, ptr %z
  store i64 %both, ptr %w
  %w.im = getelementptr inbounds i8, ptr %w, i64 4
  %result = load float, ptr %w.im
  ret float %result
}
