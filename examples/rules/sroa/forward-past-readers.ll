; passes: sroa
; A load with an unknown index keeps %table in memory. The load of its first element still goes.

define i32 @above_first(i32 %a, i32 %b, i64 %index) {
entry:
  %table = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %table, i64 1
  store i32 %a, ptr %table
  store i32 %b, ptr %second
  %place = getelementptr inbounds i32, ptr %table, i64 %index
  %any = load i32, ptr %place
  %first = load i32, ptr %table
  %difference = sub i32 %any, %first
  ret i32 %difference
}
