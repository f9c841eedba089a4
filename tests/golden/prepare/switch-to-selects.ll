; RUN: --stop-after=prepare

; The first case stands in for a default that cannot be taken.
define i32 @shift_bytes(i32 %count, i32 %high, i32 %low) {
entry:
  switch i32 %count, label %never [ i32 0, label %join
                                    i32 1, label %one
                                    i32 2, label %two ]
one:
  %by8 = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 8)
  br label %join
two:
  %by16 = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 16)
  br label %join
never:
  unreachable
join:
  %result = phi i32 [ %high, %entry ], [ %by8, %one ], [ %by16, %two ]
  ret i32 %result
}

; An argument needs no select where it is undefined, or the default's.
define i32 @shared_arguments(i8 %key, i32 %a, i32 %b) {
entry:
  switch i8 %key, label %join [ i8 3, label %three
                                i8 -1, label %last ]
three:
  br label %join
last:
  br label %join
join:
  %x = phi i32 [ poison, %entry ], [ %a, %three ], [ %b, %last ]
  %y = phi i32 [ 7, %entry ], [ %b, %three ], [ 7, %last ]
  %sum = add i32 %x, %y
  ret i32 %sum
}

; A load is not run needlessly.
define i32 @load_in_a_case(i32 inreg %key, ptr addrspace(1) %p) {
entry:
  switch i32 %key, label %join [ i32 5, label %five ]
five:
  %loaded = load i32, ptr addrspace(1) %p
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %loaded, %five ]
  ret i32 %result
}
