; passes: jump-threading

declare void @work()

@label = global ptr blockaddress(@address-not-taken, %second)

define void @address-not-taken() {
entry:
  br label %second
second:
  call void @work()
  ret void
}
