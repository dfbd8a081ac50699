; passes: use-offsets

; Without `inbounds`, s + n may wrap around and be below s, even if n is positive.
define i1 @in-bounds(ptr %s, i64 %n) {
entry:
  %end = getelementptr i8, ptr %s, i64 %n
  %more = icmp ult ptr %s, %end
  ret i1 %more
}
