; passes: jump-threading

declare i1 @note(i32)

define void @not-loop-header(i32 %x) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %chosen = select i1 %first, i32 0, i32 %x
  %more = call i1 @note(i32 %chosen)
  br i1 %more, label %loop, label %done
done:
  ret void
}
