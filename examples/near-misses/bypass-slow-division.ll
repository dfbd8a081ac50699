; passes: codegenprepare

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i64 @may-fit(i64 %a, i64 %b, i64 %size) {
  %hash = xor i64 %a, %b
  %bucket = urem i64 %hash, %size
  ret i64 %bucket
}

define i64 @variable-divisor(i64 %a) {
  %tenth = udiv i64 %a, 10
  ret i64 %tenth
}
