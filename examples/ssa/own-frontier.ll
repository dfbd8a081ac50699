; passes: mem2reg
; A header in its own frontier
; %loop stores n, and then leads to itself,
; where that value meets the one from %entry.

define i32 @halve(i32 %start) {
entry:
  %n = alloca i32
  store i32 %start, ptr %n
  br label %loop

loop:
  %old = load i32, ptr %n
  %half = lshr i32 %old, 1
  store i32 %half, ptr %n
  %big = icmp ugt i32 %half, 9
  br i1 %big, label %loop, label %done

done:
  %result = load i32, ptr %n
  ret i32 %result
}
