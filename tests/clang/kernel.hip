// Templates, a lambda, structures by value, device variables, an atomic, a trap, and f16 and f64.
#define DEVICE __attribute__((device))
__attribute__((constant)) float table[4] = {1, 2, 3, 4};
DEVICE int counter;

template <class T> struct Triple {
  T values[3];
  DEVICE Triple(T first) : values{first, first + 1, first + 2} {}
  DEVICE ~Triple() {}
  DEVICE T sum() const {
    T sum = 0;
    for (auto value : values) sum += value;
    return sum;
  }
};

template <class F> DEVICE float twice(F f, float x) { return f(f(x)); }

struct Large { int values[20]; };

DEVICE __attribute__((noinline)) Large count_from(int first) {
  Large large;
  for (int j = 0; j < 20; j++) large.values[j] = first + j;
  return large;
}

DEVICE int pick(Large large, int i) { return large.values[i % 20]; }

extern "C" __attribute__((global)) void k(float *out, const int *in, int n) {
  int i = __builtin_amdgcn_workitem_id_x() + __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x();
  __attribute__((shared)) int shared[64];
  shared[i & 63] = in[i];
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __hip_atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  if (in[i] < 0) __builtin_trap();
  _Float16 small = in[i];
  out[i] = twice([&](float x) { return x * 2 + shared[(i + 1) % n]; }, table[i & 3]) + Triple<double>(in[i]).sum() +
           pick(count_from(in[i]), i * 3) + (in[i] & 1 ? small * small : __builtin_sqrtf(in[i] * in[i])) +
           __builtin_popcount(in[i]);
}
