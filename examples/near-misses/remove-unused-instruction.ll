; passes: dce

declare i32 @getchar()
declare i32 @search(i32) memory(none) nounwind

; Nothing uses the character, but the call still takes it from the input.
define void @no-effect() {
entry:
  %skipped = call i32 @getchar()
  ret void
}

; The callee touches no memory, but nothing promises that it ends.
define void @no-effect.endless(i32 %n) {
entry:
  %found = call i32 @search(i32 %n)
  ret void
}
