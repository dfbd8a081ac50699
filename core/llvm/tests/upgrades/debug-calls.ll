define void @f(i32 %x, i32* %p) !dbg !3 {
  call void @llvm.dbg.declare(metadata i32* %p, metadata !4, metadata !DIExpression()), !dbg !5
  tail call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata i32 0, i64 0, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata i32 0, i64 8, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.addr(metadata i32* %p, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.label(metadata !7), !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a (1).c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, column: 2, scope: !3)
!6 = distinct !DIAssignID()
!7 = !DILabel(scope: !3, name: "l", file: !1, line: 1)
