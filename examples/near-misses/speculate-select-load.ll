; passes: sroa

; Reading the device when it is not chosen could be seen.
define i32 @not-volatile(ptr align 4 dereferenceable(4) %device, i1 %own) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  %place = select i1 %own, ptr %a, ptr %device
  %value = load volatile i32, ptr %place
  ret i32 %value
}

; %other is read only if it is not null.
define i32 @both-safe-to-load(ptr %other) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  %missing = icmp eq ptr %other, null
  %place = select i1 %missing, ptr %a, ptr %other
  %value = load i32, ptr %place
  ret i32 %value
}
