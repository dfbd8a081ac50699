; passes: sroa
; The store writes both fields at once. As two stores, it lets the fields be separated.

define i32 @second({ i32, i32 } %pair) {
entry:
  %copy = alloca { i32, i32 }
  store { i32, i32 } %pair, ptr %copy
  %place = getelementptr inbounds { i32, i32 }, ptr %copy, i32 0, i32 1
  %field = load i32, ptr %place
  ret i32 %field
}
