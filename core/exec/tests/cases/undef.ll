; unwritten => undef
define i32 @unwritten() { %p = alloca i32 %r = load i32, ptr %p ret i32 %r }
; bit_field => 0x5 with undef bits 0xF0
define i8 @bit_field() {
  %p = alloca i8
  %unit = load i8, ptr %p
  %cleared = and i8 %unit, -16
  %set = or i8 %cleared, 5
  store i8 %set, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
; padding zeros(4) => 0x20001 with undef bits 0xFF00
define i32 @padding(ptr %to) {
  %p = alloca i32
  store {i8, i16} {i8 1, i16 2}, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %p, i64 4, i1 false)
  %r = load i32, ptr %to
  ret i32 %r
}
; below 16 => true
; below 15 => undef
; below 0 => false
define i1 @below(i8 %bound) { %low = and i8 undef, 15 %r = icmp slt i8 %low, %bound ret i1 %r }
; equal 16 => false
; equal 3 => undef
define i1 @equal(i8 %other) { %low = and i8 undef, 15 %r = icmp eq i8 %low, %other ret i1 %r }
; itself undef => undef
define i8 @itself(i8 %a) { %r = xor i8 %a, %a ret i8 %r }
