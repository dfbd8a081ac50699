; passes: mem2reg

declare void @keep(ptr)

; Nothing here reads or writes %cell, but @keep may.
define void @address-stays-private() {
entry:
  %cell = alloca i32
  call void @keep(ptr %cell)
  ret void
}

; mem2reg looks for slots only in the entry block.
define void @in-entry-block() {
entry:
  br label %later

later:
  %cell = alloca i32
  ret void
}
