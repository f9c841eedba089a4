#!/usr/bin/env bash
# hashcat.sh OPENCL OUT: compiles six of hashcat's kernels to IR, for docs/performance.md.
# OPENCL is hashcat's folder of that name. Needs clang 22, LLVM 22 and libclc 22, as Debian packages them.
set -euo pipefail
sources=$(realpath "$1")
mkdir -p "$2"

# What hashcat's host code defines for an AMD GPU.
defines=(KERNEL_STATIC 'XM2S(x)=#x' 'M2S(x)=XM2S(x)' "INCLUDE_PATH=$sources" VENDOR_ID=1 DEVICE_TYPE=4 LOCAL_MEM_TYPE=1
  VECT_SIZE=1 FIXED_LOCAL_SIZE=8 _unroll amd_bitalign=__builtin_amdgcn_alignbit ATTACK_EXEC=11
  DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=16)

for name in m0{0000,0100,1400,1700}_a3-optimized m01000_a0-pure m03200-pure; do
  [[ $name == *_a3* ]] && attack=3 || attack=0
  out=$2/$name.ll
  clang-22 -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcode-object-version=5 -nogpulib -O2 -w -emit-llvm -S \
    -Wno-incompatible-pointer-types -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/amdgcn-amd-amdhsa.bc \
    -I"$sources" "${defines[@]/#/-D}" -DKERN_TYPE=$((10#${name:1:5})) -DATTACK_KERN=$attack -DATTACK_MODE=$attack \
    "$sources/$name.cl" -o "$out"
  # Only the kernels and what they call are kept.
  kernels=$(grep -oP 'amdgpu_kernel void @\K\w+' "$out" | paste -sd,)
  opt-22 -S -passes=internalize,globaldce -internalize-public-api-list="$kernels" "$out" -o "$out"
done
