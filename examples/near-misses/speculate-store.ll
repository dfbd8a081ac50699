; passes: speculate-store

; When %loud is false, %out might not even be a valid address.
define void @just-written(ptr %out, ptr %other, i32 %wanted) {
entry:
  %loud = icmp ugt i32 %wanted, 11
  br i1 %loud, label %limit, label %done

limit:
  store i32 11, ptr %out
  br label %done

done:
  ret void
}

; %other may be the same place as %out.
define void @undisturbed(ptr %out, ptr %other, i32 %wanted) {
entry:
  store i32 %wanted, ptr %out
  store i32 0, ptr %other
  %loud = icmp ugt i32 %wanted, 11
  br i1 %loud, label %limit, label %done

limit:
  store i32 11, ptr %out
  br label %done

done:
  ret void
}

; A device would see the extra volatile store.
define void @plain(ptr %out, ptr %other, i32 %wanted) {
entry:
  store i32 %wanted, ptr %out
  %loud = icmp ugt i32 %wanted, 11
  br i1 %loud, label %limit, label %done

limit:
  store volatile i32 11, ptr %out
  br label %done

done:
  ret void
}
