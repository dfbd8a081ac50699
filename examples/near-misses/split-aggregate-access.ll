; passes: sroa

; A volatile store must stay one store.
define void @not-volatile({ i32, i32 } %pair, ptr %device, i1 %own) {
entry:
  %copy = alloca { i32, i32 }
  %place = select i1 %own, ptr %copy, ptr %device
  store volatile { i32, i32 } %pair, ptr %place
  ret void
}
