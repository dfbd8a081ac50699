; passes: gvn
; %debug never runs, so the phi is always %n. The block itself stays until simplifycfg runs.
define i32 @release(i32 %n) {
entry:
  br i1 false, label %debug, label %fast

debug:
  %checked = and i32 %n, 255
  br label %done

fast:
  br label %done

done:
  %result = phi i32 [ %checked, %debug ], [ %n, %fast ]
  ret i32 %result
}
