; passes: sroa
; This is std::max, which returns a reference. Both slots can safely be read.

define i32 @larger(i32 %x, i32 %y) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %less = icmp slt i32 %x, %y
  %place = select i1 %less, ptr %b, ptr %a
  %value = load i32, ptr %place
  ret i32 %value
}
