; passes: merge-conditional-branches

declare void @print_page()

; The weights say that the second test is hardly ever reached.
define void @not-predictable(i1 %idle, i1 %no.ink) {
entry:
  br i1 %idle, label %done, label %second, !prof !0

second:
  br i1 %no.ink, label %done, label %go

go:
  call void @print_page()
  br label %done

done:
  ret void
}

!0 = !{!"branch_weights", i32 2000, i32 1}
