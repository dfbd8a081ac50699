declare i32 @callee(ptr, ...)
declare i64 @llvm.read_register.i64(metadata)

define i32 @arithmetic(i32 %0, float %f, <2 x i32> %v) {
  %2 = add nuw nsw i32 %0, 1
  %7 = udiv exact i32 %2, 3
  %or = or disjoint i32 %7, 8
  %wide = zext nneg i32 %or to i64
  %less = icmp samesign ult i32 %or, 9
  %sum = fadd fast float %f, %f
  %neg = fneg nnan nsz float %sum
  %nan = fcmp ninf uno float %neg, %f
  %pick = select i1 %less, i32 %0, i32 poison
  %frozen = freeze i32 %pick
  %lane = extractelement <2 x i32> %v, i64 %wide
  %with = insertelement <2 x i32> %v, i32 %lane, i32 0
  %three = shufflevector <2 x i32> %with, <2 x i32> %v, <3 x i32> <i32 0, i32 poison, i32 3>
  %whole = insertvalue { i8, [2 x i32] } undef, i32 %frozen, 1, 0
  %part = extractvalue { i8, [2 x i32] } %whole, 1, 0, !annotation !{!"made in place"}
  ret i32 %part
}

define void @memory(ptr %p, <2 x i64> %offsets) {
entry:
  %slot = alloca i32, i64 2, align 4, addrspace(5)
  %field = getelementptr nusw nuw { i8, i32 }, ptr %p, i64 0, i32 1
  %many = getelementptr i8, ptr %p, <2 x i64> %offsets
  %old = load atomic volatile i32, ptr %field syncscope("singlethread") acquire, align 4
  store atomic i32 %old, ptr %p release, align 4
  fence seq_cst
  %swapped = cmpxchg weak volatile ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %before = atomicrmw volatile umax ptr %p, i32 1 monotonic, align 4
  %next = va_arg ptr %p, i32
  ret void
}

define i32 @calls(ptr %p, ...) prefix { i8 } { i8 1 } {
  %1 = notail call range(i32 0, 9) i32 (ptr, ...) @callee(ptr byval({ i8 }) align 8 %p, i8 signext 1) #0 [ "deopt"(i32 1), "empty"() ]
  call cc 99 void %p() memory(argmem: read) alignstack(16) "key"="value"
  call addrspace(1) void null()
  call void asm sideeffect inteldialect "nop; }", "~{memory}"()
  %2 = call i64 @llvm.read_register.i64(metadata !0)
  %3 = musttail call i32 (ptr, ...) @callee(ptr %p, ...)
  ret i32 %3
}

define i32 @branches(i32 %x, ptr %to) {
entry:
  switch i32 %x, label %jump [
    i32 1, label %"the end"
    i32 2, label %"the end"
  ], !prof !1

jump:
  indirectbr ptr %to, [label %jump, label %goto]

goto:
  callbr void asm "", "!i"()
          to label %"the end" [label %jump]

dead:
  %self = add i32 %self, 1
  unreachable

"the end":
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %goto ]
  store ptr blockaddress(@branches, %goto), ptr %to
  ret i32 %r
}

define void @landing(ptr %f) personality ptr @callee {
entry:
  invoke void %f()
          to label %done unwind label %pad

pad:
  %e = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e

done:
  ret void
}

define void @funclets(ptr %f) personality ptr @callee {
entry:
  invoke void %f()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done

cleanup:
  %pad = cleanuppad within none []
  call void %f() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller

done:
  ret void
}

attributes #0 = { nounwind alignstack=8 "a"="b" }

!0 = !{!"rsp"}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
