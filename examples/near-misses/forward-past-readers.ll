; passes: sroa

; The store through %place may overwrite the first element.
define i32 @only-read(i32 %a, i64 %i) {
entry:
  %table = alloca [2 x i32]
  store i32 0, ptr %table
  %index = and i64 %i, 1
  %place = getelementptr inbounds i32, ptr %table, i64 %index
  store i32 %a, ptr %place
  %any = load i32, ptr %place
  %first = load i32, ptr %table
  %difference = sub i32 %any, %first
  ret i32 %difference
}
