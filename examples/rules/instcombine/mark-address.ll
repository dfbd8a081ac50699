; passes: instcombine<no-verify-fixpoint>
; An address 4 bytes further into the same object cannot have wrapped around.

define ptr @second(ptr %pair) {
entry:
  %second = getelementptr inbounds i8, ptr %pair, i64 4
  ret ptr %second
}
