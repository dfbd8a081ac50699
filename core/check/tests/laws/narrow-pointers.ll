; With 64 bits in a pointer, the solver uses up its budget on this.

target datalayout = "p:8:8"

define ptr @gep-distance(ptr %p, i8 %i) {
  %q = getelementptr i8, ptr %p, i8 %i
  %start = ptrtoint ptr %p to i8
  %end = ptrtoint ptr %q to i8
  %distance = sub i8 %end, %start
  %r = getelementptr i8, ptr %p, i8 %distance
  ret ptr %r
}

define i8 @gep-minus-own-address(ptr %p) {
  %field = getelementptr inbounds i8, ptr %p, i8 4
  %address = ptrtoint ptr %p to i8
  %back = sub i8 0, %address
  %r = getelementptr i8, ptr %field, i8 %back
  %offset = ptrtoint ptr %r to i8
  ret i8 %offset
}
