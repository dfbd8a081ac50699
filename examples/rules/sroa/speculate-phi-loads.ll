; passes: sroa
; The phi holds the addresses of %a and %b. A phi of their values does the same work.

define i32 @either(i32 %x, i32 %y, i1 %other) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  br i1 %other, label %switch, label %read

switch:
  br label %read

read:
  %place = phi ptr [ %a, %entry ], [ %b, %switch ]
  %value = load i32, ptr %place
  ret i32 %value
}
