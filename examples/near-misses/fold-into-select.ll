; passes: fold-into-select

; The old select would stay, so there would be two.
define i32 @only-user(i1 %big, ptr %out) {
entry:
  %bytes = select i1 %big, i32 8, i32 4
  store i32 %bytes, ptr %out
  %bits = shl i32 %bytes, 3
  ret i32 %bits
}
