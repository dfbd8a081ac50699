; passes: mem2reg
; Minimal, semi-pruned and pruned
; t is read across an edge but is dead at
; %done. u never leaves its block.

define i32 @scale(i1 %big, i32 %x) {
entry:
  %r = alloca i32
  %t = alloca i32
  %u = alloca i32
  store i32 %x, ptr %t
  br i1 %big, label %grow, label %shrink

grow:
  %first = load i32, ptr %t
  %twice = shl i32 %first, 1
  store i32 %twice, ptr %t
  store i32 %twice, ptr %u
  %grown = load i32, ptr %u
  store i32 %grown, ptr %r
  br label %done

shrink:
  store i32 1, ptr %u
  %shrunk = load i32, ptr %u
  store i32 %shrunk, ptr %r
  br label %done

done:
  %result = load i32, ptr %r
  ret i32 %result
}
