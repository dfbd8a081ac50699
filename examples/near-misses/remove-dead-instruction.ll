; passes: instsimplify

declare i32 @putchar(i32)

; Nothing uses the result, but the character still has to be printed.
define void @no-effect() {
entry:
  %written = call i32 @putchar(i32 10)
  ret void
}
