; passes: sroa
; The array has two elements, so the store to a third is undefined behaviour.

define i32 @overrun(i32 %a) {
entry:
  %pair = alloca [2 x i32]
  store i32 %a, ptr %pair
  %third = getelementptr i32, ptr %pair, i64 2
  store i32 0, ptr %third
  %first = load i32, ptr %pair
  ret i32 %first
}
