// What Hopper's kernels in CUDA C++ share: barriers, TMA loads, operands and clusters.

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

// Gives the same place in the shared memory of another block of the cluster.
__device__ inline u32 in_block(u32 block, u32 address) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
  return address;
}

// A plain release would also wait for global memory. Ordering only shared memory needs CUDA 12.8.
__device__ inline void share_with_cluster() {
#if 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ >= 1208
  PTX("fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed;"
      "barrier.cluster.wait;" ::);
#else
  PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::);
#endif
}

// A block's memory must outlive the other blocks' reads of it.
__device__ inline void outlive_readers() {
  PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::);
}
