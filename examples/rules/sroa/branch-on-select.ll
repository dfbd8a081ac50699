; passes: sroa
; The store goes to only one of two addresses, so it takes a branch to make it direct.

define i32 @reset(i32 %x, ptr %other, i1 noundef %own) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  %place = select i1 %own, ptr %a, ptr %other
  store i32 0, ptr %place
  %value = load i32, ptr %a
  ret i32 %value
}
