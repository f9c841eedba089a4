// Calls, a structure as a result, a constant table, private and local arrays, a switch, and 64-bit division.
typedef struct { float3 place; int id; char tag[5]; } Point;
constant float table[4] = {1, 2, 3, 4};

float power(float x, int n) {
  float product = 1;
  for (int i = 0; i < n; i++) product *= x;
  return product;
}

Point point(int i) { return (Point){(float3)(i, i + 1, i + 2), i, "abcd"}; }

kernel void k(global float *out, global const int *in, int n) {
  int i = __builtin_amdgcn_workitem_id_x() + __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x();
  local int shared[64];
  int own[40];
  for (int j = 0; j < 40; j++) own[j] = j * in[i];
  shared[i & 63] = in[i];
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  Point p = point(in[i]);
  float v;
  switch (in[i] % 4) {
    case 0: v = power(2.0f, in[i]); break;
    case 1: v = table[i & 3]; break;
    case 2: v = p.place.z + p.tag[i & 3]; break;
    default: v = (double)in[i] / 4.0;
  }
  out[i] = v + own[i * 7 % 40] + shared[(i + 1) % n] + in[i] * 100000000000L / 99999999999L;
}
