; RUN: --mcpu=gfx900 --verify
; Frozen poison is any value, so each mask and comparison stays.
define i32 @range(i32 range(i32 0, 8) %x) {
  %sum = add i32 %x, 1
  %any = freeze i32 %sum
  %low = and i32 %any, 31
  ret i32 %low
}

define i32 @narrow(i16 range(i16 0, 8) %x) {
  %any = freeze i16 %x
  %is_small = icmp ult i16 %any, 8
  %result = zext i1 %is_small to i32
  ret i32 %result
}

define i64 @wide(i64 range(i64 0, 8) %x) {
  %any = freeze i64 %x
  %low = and i64 %any, 7
  ret i64 %low
}

define i32 @lane(i32 range(i32 0, 8) %x) {
  %pair = insertelement <2 x i32> poison, i32 %x, i32 0
  %any = freeze <2 x i32> %pair
  %first = extractelement <2 x i32> %any, i32 0
  %low = and i32 %first, 7
  ret i32 %low
}

; The sum may wrap, so its constant is no immediate.
define amdgpu_cs i32 @flags(<4 x i32> inreg %buffer, i32 inreg %x) {
  %sum = add nuw i32 %x, 16
  %any = freeze i32 %sum
  %loaded = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %any, i32 0)
  ret i32 %loaded
}
