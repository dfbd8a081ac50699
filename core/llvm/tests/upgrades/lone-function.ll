@1 = constant i8 0

; Function Attrs: noinline nounwind optnone
define linkonce_odr i32 @f(ptr byval(%struct.Passed) %p) #0 comdat personality ptr @__gxx_personality_v0 !dbg !10 {
  %s = alloca %struct.S, align 8, !dbg !11
    #dbg_declare(ptr %s, !12, !DIExpression(), !11)
  call void @llvm.dbg.value(metadata ptr %s, metadata !12, metadata !DIExpression()), !dbg !11
  call void @llvm.experimental.noalias.scope.decl(metadata !14)
  %field = getelementptr inbounds %struct.S, ptr %s, i32 0, i32 2, i64 5
  %local = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  store ptr @printf, ptr addrspace(1) @far, !tbaa !13
  %n = call i32 (ptr, ...) @printf(ptr noundef @.str, ptr @0, ptr @1) #3, !dbg !11
  ret i32 %n, !kept !1
}

!llvm.dbg.cu = !{!10}
!1 = !{}
!10 = distinct !DISubprogram(name: "f", file: !99)
!11 = !DILocation(line: 1, scope: !10)
