; passes: instsimplify,simplifycfg
; This is `int debug = 0; if (debug) trace();` after mem2reg. Until the comparison is folded,
; simplifycfg cannot see that the branch is constant.

declare void @trace()

define void @release_build() {
entry:
  %debugging = icmp ne i32 0, 0
  br i1 %debugging, label %debug, label %done

debug:
  call void @trace()
  br label %done

done:
  ret void
}
