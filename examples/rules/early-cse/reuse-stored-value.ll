; passes: early-cse
; The load can only give what the store wrote.
define i32 @save(ptr %p, i32 %n) {
entry:
  store i32 %n, ptr %p
  %back = load i32, ptr %p
  ret i32 %back
}
