; RUN: --stop-after=parse
; Quoted, non-ASCII and unnamed values, and uses before definitions.
@"größe \22x\22" = addrspace(1) global i32 1
@0 = private addrspace(4) constant i8 2

define i32 @"a b"(i32, i32 %"wert ä") {
  add i32 %0, %"wert ä"
  br label %"späte marke"

4:
  ret i32 %next

"späte marke":
  %count = phi i32 [ %2, %1 ], [ %next, %"späte marke" ]
  %next = add i32 %count, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %4, label %"späte marke"
}
