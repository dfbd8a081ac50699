; passes: sroa

declare void @fill(ptr)

; @fill is given the address of the whole struct, and may write either field.
define i32 @address-stays-private(i32 %a) {
entry:
  %p = alloca { i32, i32 }
  %y = getelementptr inbounds { i32, i32 }, ptr %p, i32 0, i32 1
  store i32 %a, ptr %p
  store i32 %a, ptr %y
  call void @fill(ptr %p)
  %first = load i32, ptr %p
  ret i32 %first
}

; The second store may write either element.
define i32 @constant-offsets(i32 %a, i64 %i) {
entry:
  %pair = alloca [2 x i32]
  store i32 0, ptr %pair
  %index = and i64 %i, 1
  %place = getelementptr inbounds [2 x i32], ptr %pair, i64 0, i64 %index
  store i32 %a, ptr %place
  %first = load i32, ptr %pair
  ret i32 %first
}
