; passes: sroa<preserve-cfg>

; Only a branch could make this store direct.
define i32 @may-add-blocks(i32 %x, ptr %other, i1 %own) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  %place = select i1 %own, ptr %a, ptr %other
  store i32 0, ptr %place
  %value = load i32, ptr %a
  ret i32 %value
}
