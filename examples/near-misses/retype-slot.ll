; passes: sroa

declare void @fill(ptr)

; @fill may write the slot, and would not know of a new one.
define float @address-stays-private(float %x) {
entry:
  %u = alloca i32
  store float %x, ptr %u
  call void @fill(ptr %u)
  %read = load float, ptr %u
  ret float %read
}

; The second store may write any byte.
define float @constant-offsets(i64 %i) {
entry:
  %u = alloca i32
  store float 1.0, ptr %u
  %index = and i64 %i, 3
  %place = getelementptr inbounds i8, ptr %u, i64 %index
  store i8 64, ptr %place
  %read = load float, ptr %u
  ret float %read
}

; A volatile access must really happen.
define i32 @rewritable(i32 %x) {
entry:
  %flag = alloca i32
  store volatile i32 %x, ptr %flag
  %read = load i32, ptr %flag
  ret i32 %read
}
