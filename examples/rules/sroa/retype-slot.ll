; passes: sroa
; A union is written as a float, and its top byte is read. A cast and a shift find that byte.

define i8 @top_byte(float %x) {
entry:
  %u = alloca float
  store float %x, ptr %u
  %place = getelementptr inbounds i8, ptr %u, i64 3
  %byte = load i8, ptr %place
  ret i8 %byte
}
