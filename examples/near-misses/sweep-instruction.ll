; passes: adce

; Reading a device's register can change the device, so a volatile load is a root.
define void @unmarked(ptr %status) {
entry:
  %ignored = load volatile i32, ptr %status
  ret void
}
