; passes: sink-common-code

declare i32 @show(i32, i32)

; Both arguments differ, so it would take two phis to save one call.
define i32 @one-new-phi(i1 %metric, i32 %x, i32 %y) {
entry:
  br i1 %metric, label %si, label %us

si:
  %a = call i32 @show(i32 %x, i32 1)
  br label %done

us:
  %b = call i32 @show(i32 %y, i32 2)
  br label %done

done:
  ret i32 0
}

; Only one of the two results is used.
define i32 @used-alike(i1 %metric, i32 %x, i32 %y) {
entry:
  br i1 %metric, label %si, label %us

si:
  %a = call i32 @show(i32 %x, i32 1)
  br label %done

us:
  %b = call i32 @show(i32 %x, i32 1)
  br label %done

done:
  %r = phi i32 [ %a, %si ], [ 0, %us ]
  ret i32 %r
}

; Dividing by a constant is much cheaper than dividing by a phi.
define i32 @operands-may-vary(i1 %metric, i32 %x, i32 %y) {
entry:
  br i1 %metric, label %si, label %us

si:
  %a = udiv i32 %x, 100
  br label %done

us:
  %b = udiv i32 %x, 12
  br label %done

done:
  %r = phi i32 [ %a, %si ], [ %b, %us ]
  ret i32 %r
}
