; passes: index-through-phi
; The index is not a constant, but it is a constant on each path.

define i32 @pick(i32 %a, i32 %b, i1 %last) {
entry:
  %both = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %both, i64 1
  store i32 %a, ptr %both
  store i32 %b, ptr %second
  br i1 %last, label %advance, label %read

advance:
  br label %read

read:
  %index = phi i64 [ 0, %entry ], [ 1, %advance ]
  %place = getelementptr inbounds i32, ptr %both, i64 %index
  %picked = load i32, ptr %place
  ret i32 %picked
}
