; passes: simplifycfg<no-speculate-blocks>

declare void @log_hit()

; LLVM looks at this phi only while it is trying to make selects.
define i32 @speculation-on(i1 %cached, i32 %n) {
entry:
  br i1 %cached, label %hit, label %done

hit:
  call void @log_hit()
  br label %done

done:
  %result = phi i32 [ %n, %hit ], [ %n, %entry ]
  ret i32 %result
}
