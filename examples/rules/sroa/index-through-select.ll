; passes: index-through-select
; The index is not a constant, but it is one of two constants.

define i32 @pick(i32 %a, i32 %b, i1 noundef %first) {
entry:
  %both = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %both, i64 1
  store i32 %a, ptr %both
  store i32 %b, ptr %second
  %index = select i1 %first, i64 0, i64 1
  %place = getelementptr inbounds i32, ptr %both, i64 %index
  %picked = load i32, ptr %place
  ret i32 %picked
}
