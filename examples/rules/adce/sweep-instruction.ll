; passes: adce
; The store and the return are the roots. Neither needs %square or %cube.

define void @keep_double(i32 %n, ptr %out) {
entry:
  %double = add i32 %n, %n
  %square = mul i32 %n, %n
  %cube = mul i32 %square, %n
  store i32 %double, ptr %out
  ret void
}
