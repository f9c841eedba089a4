; RUN: --mcpu gfx803 --verify
; RUN: --mcpu gfx900 --verify
; v_writelane takes its second SGPR through m0, so the next message has to set m0 again.
define amdgpu_gs float @messages(i32 inreg %wave, i32 inreg %value, i32 inreg %lane, i32 %old, ptr addrspace(1) %out) {
  call void @llvm.amdgcn.s.sendmsg(i32 34, i32 %wave)
  %new = call i32 @llvm.amdgcn.writelane.i32(i32 %value, i32 %lane, i32 %old)
  store i32 %new, ptr addrspace(1) %out
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 %wave)
  ret float poison
}
