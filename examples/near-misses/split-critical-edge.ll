; passes: split-critical-edge

; An indirectbr goes wherever its address says.
define i32 @splittable(ptr %where) {
entry:
  indirectbr ptr %where, [label %detour, label %done]

detour:
  br label %done

done:
  %hops = phi i32 [ 1, %entry ], [ 2, %detour ]
  ret i32 %hops
}
