; passes: early-cse
; Nothing writes to memory between the two loads.
define i32 @square(ptr %p) {
entry:
  %first = load i32, ptr %p
  %again = load i32, ptr %p
  %square = mul i32 %first, %again
  ret i32 %square
}
