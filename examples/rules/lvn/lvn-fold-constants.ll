; passes: lvn-fold-constants
; x = 4; return x * 2. The number that x holds is that of a constant.
define i64 @eight() {
entry:
  %x = alloca i64
  store i64 4, ptr %x
  %four = load i64, ptr %x
  %twice = mul i64 %four, 2
  ret i64 %twice
}
