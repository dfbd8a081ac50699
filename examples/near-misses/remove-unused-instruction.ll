; passes: dce

declare i32 @putchar(i32)
declare i32 @search(i32) memory(none) nounwind

; Nothing uses the result, but the call still prints a new line.
define void @no-effect() {
entry:
  %written = call i32 @putchar(i32 10)
  ret void
}

; The callee touches no memory, but nothing promises that it ends.
define void @no-effect.endless(i32 %n) {
entry:
  %found = call i32 @search(i32 %n)
  ret void
}
