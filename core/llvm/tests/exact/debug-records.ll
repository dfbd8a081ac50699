define void @f(i32 %x) !dbg !3 {
  %p = alloca i32, align 4, !DIAssignID !6
    #dbg_assign(i1 poison, !4, !DIExpression(), !6, ptr %p, !DIExpression(), !5)
    #dbg_value(i32 %later, !4, !DIExpression(), !5)
    #dbg_value(!{}, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %x, i32 1), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !5)
    #dbg_label(!7, !5)
  %later = add i32 %x, 1, !dbg !DILocation(line: 3, column: 4, scope: !3)
  ret void, !dbg !DILocation(line: 3, scope: !3, isImplicitCode: true)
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
