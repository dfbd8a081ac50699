; passes: jump-threading

declare void @work()
declare void @wait() memory(none)

define void @plain-load(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %other, label %check
other:
  store i32 7, ptr %p
  br label %check
check:
  %n = load volatile i32, ptr %p
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @unchanged(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %other, label %check
other:
  store i32 7, ptr %p
  br label %check
check:
  store i32 0, ptr %q
  %n = load i32, ptr %p
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @sure-to-load(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %other, label %check
other:
  store i32 7, ptr %p
  br label %check
check:
  call void @wait()
  %n = load i32, ptr %p
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @redirectable(i1 %c, ptr %p, ptr %q) {
entry:
  indirectbr ptr %q, [label %other, label %check]
other:
  store i32 7, ptr %p
  br label %check
check:
  %n = load i32, ptr %p
  %none = icmp eq i32 %n, 0
  br i1 %none, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
