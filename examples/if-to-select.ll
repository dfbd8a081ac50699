; An if becomes a select
; The two arms meet in a phi. Both are
; cheap, so the branch can go.
;
; int distance(int a, int b) {
;   int gap;
;   if (a > b) gap = a - b;
;   else       gap = b - a;
;   return gap;
; }

define i32 @distance(i32 %a, i32 %b) {
entry:
  %gap = alloca i32
  %above = icmp sgt i32 %a, %b
  br i1 %above, label %then, label %else

then:
  %down = sub i32 %a, %b
  store i32 %down, ptr %gap
  br label %join

else:
  %up = sub i32 %b, %a
  store i32 %up, ptr %gap
  br label %join

join:
  %result = load i32, ptr %gap
  ret i32 %result
}
