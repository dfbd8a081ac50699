; A debug flag that is off
; Once the flag is a constant, its test
; folds and the dead call goes.
;
; int twice(int n) {
;   int debug = 0;
;   if (debug) show(n);
;   return n * 2;
; }

define i32 @twice(i32 %n) {
entry:
  %debug = alloca i32
  store i32 0, ptr %debug
  %flag = load i32, ptr %debug
  %is.on = icmp ne i32 %flag, 0
  br i1 %is.on, label %report, label %done

report:
  call void @show(i32 %n)
  br label %done

done:
  %result = mul nsw i32 %n, 2
  ret i32 %result
}

declare void @show(i32)
