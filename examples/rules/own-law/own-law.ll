; passes: own-law
; Until you write a law of your own, the pass has a sample: x * 4 = x << 2.
define i32 @bytes(i32 %count) {
entry:
  %size = mul nsw i32 %count, 4
  ret i32 %size
}
