; passes: simplifycfg

declare void @quit() noreturn

; A volatile store to null may be a deliberate crash, or a device.
define void @not-volatile() {
entry:
  store volatile i32 0, ptr null
  ret void
}

; A musttail call must be followed by its ret.
define void @no-must-tail() {
entry:
  musttail call void @quit()
  ret void
}
