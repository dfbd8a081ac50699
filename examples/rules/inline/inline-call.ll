; passes: inline
; @larger is small, so its blocks are copied to the call. Its two returns meet in a phi.
define i32 @at_least_limit(i32 %x, i32 %limit) {
entry:
  %big = call i32 @larger(i32 %x, i32 %limit)
  %twice = add i32 %big, %big
  ret i32 %twice
}

define i32 @larger(i32 %a, i32 %b) {
entry:
  %more = icmp sgt i32 %a, %b
  br i1 %more, label %first, label %second
first:
  ret i32 %a
second:
  ret i32 %b
}
