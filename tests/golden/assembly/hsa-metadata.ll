; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx906 --mattr=+sramecc
; KEEP: all

; The metadata passes on what the front end says of a kernel, and lists only the services that it has not declined.
; One function's xnack setting holds for the code object.

@handle = internal addrspace(1) constant i64 0, section ".amdgpu.kernel.runtime.handle"

define amdgpu_kernel void @plain() {
  ret void
}

define amdgpu_kernel void @described(ptr addrspace(1) noalias writeonly %out, ptr addrspace(4) %picture, ptr addrspace(3) align 4 %tile) #0
    !kernel_arg_type !3 !kernel_arg_base_type !3 !kernel_arg_access_qual !{!"none", !"read_only"}
    !kernel_arg_type_qual !{!"restrict volatile"} !kernel_arg_name !{!"1e3"} !vec_type_hint !{<2 x i8> poison, i32 0}
    !work_group_size_hint !{i32 16, i32 4, i32 1} !associated !{ptr addrspace(1) @handle} {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %hidden, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "target-features"="-xnack" "device-init" "amdgpu-max-num-workgroups"="9,0,1" "amdgpu-no-heap-ptr"
                  "amdgpu-no-hostcall-ptr" "amdgpu-no-queue-ptr" "uniform-work-group-size"="true" }

!llvm.module.flags = !{!0}
!llvm.printf.fmts = !{!1, !2}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{!"1:1:4:%u"}
!2 = !{!"2:0:it's; \22done\22"}
!3 = !{!"long*", !"image3d_t", !"float*"}
