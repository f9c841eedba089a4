; Only the last caller can give its callee what that asks for.
; RUN: --keep-going --mcpu gfx1010 --stop-after=build
define internal void @waits() "target-features"="+precise-memory" { ret void }
define internal void @wave64() "target-features"="+wavefrontsize64" { ret void }
define internal void @replays() "target-features"="+xnack" { ret void }

define amdgpu_kernel void @precise() {
  call void @waits()
  ret void
}

define amdgpu_kernel void @narrow() {
  call void @wave64()
  ret void
}

define amdgpu_kernel void @not_replaying() "target-features"="-xnack" {
  call void @replays()
  ret void
}

define amdgpu_kernel void @wide() "target-features"="+wavefrontsize64,+dpp" {
  call void @wave64()
  call void @replays()
  ret void
}
