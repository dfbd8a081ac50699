; passes: sccp
; Both operands are 0 or 1, so their difference is already -1, 0 or 1.
declare i32 @llvm.scmp.i32.i32(i32, i32)

define i32 @order(i1 %first, i1 %second) {
entry:
  %a = zext i1 %first to i32
  %b = zext i1 %second to i32
  %order = call i32 @llvm.scmp.i32.i32(i32 %a, i32 %b)
  ret i32 %order
}
