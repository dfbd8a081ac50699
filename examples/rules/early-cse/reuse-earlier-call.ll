; passes: early-cse
; @length only reads memory, and nothing writes between the calls.
declare i64 @length(ptr) memory(read) nounwind willreturn

define i64 @twice(ptr %s) {
entry:
  %first = call i64 @length(ptr %s)
  %again = call i64 @length(ptr %s)
  %sum = add i64 %first, %again
  ret i64 %sum
}
