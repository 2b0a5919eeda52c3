// What Hopper's kernels in CUDA C++ share: barriers, TMA loads and the tensor cores' operands.

typedef unsigned int u32;
typedef unsigned long long u64;
struct __align__(64) TensorMap { u64 words[16]; };

#define PTX(...) asm volatile(__VA_ARGS__ : "memory")

// A place in the ring of stages. The phase flips on each lap.
struct Cursor {
  u32 stage = 0, phase = 0;
  __device__ void advance(u32 by = 1) {
    if ((stage += by) >= STAGES) stage -= STAGES, phase ^= 1;
  }
};

__device__ inline void wait(u32 barrier, u32 phase) {
  PTX("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
      "@!done bra again; }" :: "r"(barrier), "r"(phase));
}

__device__ inline void load(const TensorMap& map, u32 to, u32 barrier, int k, int row) {
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%3, %4}], [%2];" :: "r"(to), "l"(&map), "r"(barrier), "r"(k), "r"(row));
}

// An operand has rows of 128 bytes, swizzled, in groups of 8 that lie 1,024 bytes apart.
__device__ inline u64 operand(u32 address) {
  return (address & 0x3FFFF) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}
