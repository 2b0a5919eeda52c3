// y = x @ w.T on Hopper, with the weights along the instruction's rows and the tokens along its
// columns, where any multiple of 8 fits. The blocks of a cluster share their loads.
//
// The launcher defines these:
//   GROUPS, SLABS     the warpgroups that multiply, and the slabs of 64 weight rows that each owns
//   TOKENS, STAGES    a tile's tokens, and the steps that shared memory holds
//   ACROSS, DOWN      a cluster's tiles along the weights, and along the tokens
//   ONE_WAVE          each block has one tile, so its result can leave through the stages' buffers
//   STEP              the elements in 128 bytes
//   HALF, WGMMA       the result's type in PTX, and the instruction for this type and width

constexpr int ROWS = 64 * GROUPS * SLABS, CLUSTER = ACROSS * DOWN, SUMS = TOKENS / 2;
constexpr u32 W_BYTES = 128 * ROWS, X_BYTES = 128 * TOKENS, STAGE_BYTES = W_BYTES + X_BYTES;
constexpr u32 STAGING = ONE_WAVE ? 0 : STAGES * STAGE_BYTES;
constexpr u32 FULL = STAGES * STAGE_BYTES + (ONE_WAVE ? 0 : GROUPS * X_BYTES);
constexpr u32 FREE = FULL + 8 * STAGES;
typedef float Sums[SLABS][SUMS];

// Each of a warpgroup's first threads tells one block of the cluster that the stage is free.
__device__ inline void release(u32 base, u32 stage) {
  u32 thread = threadIdx.x % 128, barrier = base + FREE + 8 * stage;
  PTX("{ .reg .pred mine; .reg .b32 remote; setp.lt.u32 mine, %1, %2;"
      "@mine mapa.shared::cluster.u32 remote, %0, %1;"
      "@mine mbarrier.arrive.shared::cluster.b64 _, [remote]; }"
      :: "r"(barrier), "r"(thread), "n"(CLUSTER));
}

template <int SHARERS>
__device__ inline void load(const TensorMap& map, u32 to, u32 barrier, int k, int row, u32 blocks) {
  if (SHARERS == 1) {
    load(map, to, barrier, k, row);
  } else {
    PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%3, %4}], [%2], %5;"
        :: "r"(to), "l"(&map), "r"(barrier), "r"(k), "r"(row), "h"((unsigned short)blocks));
  }
}

// This keeps the compiler from moving uses of the sums across a wait.
__device__ inline void pin(Sums& sums) {
#pragma unroll
  for (int i = 0; i < SLABS * SUMS; i++) PTX("" : "+f"(sums[i / SUMS][i % SUMS]) :);
}

// Overwrites the sums with the product of so many steps.
__device__ inline void multiply(Sums& sums, u32 base, u32 group, Cursor& at, int steps) {
  u32 last = 0;
  int step = 0;
#pragma unroll 1
  do {
    u32 w = base + at.stage * STAGE_BYTES;
    wait(base + FULL + 8 * at.stage, at.phase);
    PTX("wgmma.fence.sync.aligned;" ::);
#pragma unroll
    for (int part = 0; part < 4; part++) {
#pragma unroll
      for (int slab = 0; slab < SLABS; slab++) {
        u64 a = operand(w + (group * SLABS + slab) * 64 * 128) + 2 * part;
        WGMMA(sums[slab], a, operand(w + W_BYTES) + 2 * part, step + part);
      }
    }
    PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::);
    if (step > 0) release(base, last);
    last = at.stage;
    at.advance();
  } while (++step < steps);
  PTX("wgmma.wait_group.sync.aligned 0;" ::);
  pin(sums);
  release(base, last);
}

// A thread's sums belong to two rows of the weights, which lie 8 apart.
__device__ inline void add_bias(float (&sums)[SUMS], const unsigned short* bias, int left, int n) {
#pragma unroll
  for (int half = 0; half < 2; half++) {
    int row = left + threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4 + 8 * half;
    float value;
    asm("cvt.f32." HALF " %0, %1;" : "=f"(value) : "h"(bias[min(row, n - 1)]));
#pragma unroll
    for (int i = 2 * half; i < SUMS; i += 4) sums[i] += value, sums[i + 1] += value;
  }
}

// Turns a slab's sums into rows of tokens in shared memory, and has TMA store those.
__device__ inline void store(const TensorMap& y, float (&sums)[SUMS], u32 staging, u32 group,
                             int top, int left) {
  u32 thread = threadIdx.x % 128, word = thread / 32 * 2 + thread / 8 % 2, token = thread % 8;
  if (!ONE_WAVE) {
    PTX("cp.async.bulk.wait_group.read 0; bar.sync %0, 128;" :: "r"(1 + group));
  }
#pragma unroll
  for (int i = 0; i < SUMS; i += 4) {
    PTX("{ .reg .b32 upper, lower;"
        "cvt.rn." HALF "x2.f32 upper, %2, %1; cvt.rn." HALF "x2.f32 lower, %4, %3;"
        "stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {upper, lower}; }"
        :: "r"(staging + (2 * i + token) * 128 + (word ^ token) * 16),
           "f"(sums[i]), "f"(sums[i + 1]), "f"(sums[i + 2]), "f"(sums[i + 3]));
  }
  PTX("fence.proxy.async.shared::cta; bar.sync %0, 128;" :: "r"(1 + group));
  if (thread == 0) {
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%2, %3}], [%1];"
        "cp.async.bulk.commit_group;" :: "l"(&y), "r"(staging), "r"(left), "r"(top));
  }
}

extern "C" __global__ void __cluster_dims__(CLUSTER) __launch_bounds__(128 * GROUPS + 128, 1)
clustered_kernel(const __grid_constant__ TensorMap x, const __grid_constant__ TensorMap w,
                 const __grid_constant__ TensorMap y, const unsigned short* bias, int m, int n,
                 int steps, int band) {
  extern __shared__ __align__(1024) char memory[];
  u32 base = __cvta_generic_to_shared(memory), group = __shfl_sync(~0u, threadIdx.x / 128, 0);
  u32 row = blockIdx.x % DOWN, column = blockIdx.x / DOWN % ACROSS;
  int down = (m - 1) / (DOWN * TOKENS) + 1, across = (n - 1) / (ACROSS * ROWS) + 1;
  int first_tile = blockIdx.x / CLUSTER, tiles = down * across, stride = gridDim.x / CLUSTER;
  // Clusters go through the tokens a band at a time, so that those stay in the L2. A last tile is
  // moved back, to repeat some rows: TMA is slow past an edge.
  auto corner = [&](int tile) {
    int start = tile / (band * across) * band, height = min(band, down - start);
    int within = tile - start * across;
    int top = ((start + within % height) * DOWN + row) * TOKENS;
    int left = (within / height * ACROSS + column) * ROWS;
    return int2{min(top, max(m - TOKENS, 0)), min(left, max(n - ROWS, 0))};
  };
  int2 first_corner = corner(first_tile);

  if (threadIdx.x < STAGES) {
    PTX("mbarrier.init.shared::cta.b64 [%0], 1; mbarrier.init.shared::cta.b64 [%1], %2;"
        "fence.mbarrier_init.release.cluster;"
        :: "r"(base + FULL + 8 * threadIdx.x), "r"(base + FREE + 8 * threadIdx.x),
           "n"(GROUPS * CLUSTER));
  } else if (threadIdx.x == 32) {
    PTX("prefetch.tensormap [%0]; prefetch.tensormap [%1]; prefetch.tensormap [%2];"
        :: "l"(&x), "l"(&w), "l"(&y));
  }
  __syncthreads();
  if (CLUSTER > 1) PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::);
  PTX("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::);

  Cursor at;
  if (group == GROUPS) {
    if (GROUPS > 1) PTX("setmaxnreg.dec.sync.aligned.u32 %0;" :: "n"(GROUPS == 2 ? 40 : 32));
    if (threadIdx.x == 128 * GROUPS) {
      u32 same_weights = ((1 << DOWN) - 1) << column * DOWN;
      u32 same_tokens = ((1 << CLUSTER) - 1) / ((1 << DOWN) - 1) << row;
      for (int tile = first_tile; tile < tiles; tile += stride) {
        auto [top, left] = tile == first_tile ? first_corner : corner(tile);
#pragma unroll 1
        for (u32 step = 0; step < steps; step++, at.advance()) {
          u32 full = base + FULL + 8 * at.stage, to = base + at.stage * STAGE_BYTES;
          wait(base + FREE + 8 * at.stage, at.phase ^ 1);
          PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
              :: "r"(full), "n"(STAGE_BYTES));
          // The blocks that share an operand take turns to load it for all of them.
          if (step % DOWN == row) load<DOWN>(w, to, full, step * STEP, left, same_weights);
          to += W_BYTES;
          if (step % ACROSS == column) load<ACROSS>(x, to, full, step * STEP, top, same_tokens);
        }
      }
      // The block must outlive the other blocks' last arrivals at its barriers.
      for (int i = 0; CLUSTER > 1 && i < STAGES; i++, at.advance()) {
        wait(base + FREE + 8 * at.stage, at.phase ^ 1);
      }
    }
  } else {
    if (GROUPS > 1) PTX("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(GROUPS == 2 ? 232 : 160));
    for (int tile = first_tile; tile < tiles; tile += stride) {
      auto [top, left] = corner(tile);
      Sums sums;
      if (STEP == 64) {
        multiply(sums, base, group, at, steps);
      } else {
        // The tensor cores keep too few bits of an fp8 sum, so each step's is added up in fp32.
        Sums part;
#pragma unroll
        for (int i = 0; i < SLABS * SUMS; i++) sums[i / SUMS][i % SUMS] = 0;
#pragma unroll 1
        for (int step = 0; step < steps; step++) {
          multiply(part, base, group, at, 1);
#pragma unroll
          for (int i = 0; i < SLABS * SUMS; i++) {
            sums[i / SUMS][i % SUMS] += part[i / SUMS][i % SUMS];
          }
        }
      }
      if (ONE_WAVE) PTX("bar.sync 4, %0;" :: "n"(128 * GROUPS));
#pragma unroll
      for (int slab = 0; slab < SLABS; slab++) {
        u32 own = group * SLABS + slab, staging = STAGING + (ONE_WAVE ? own : group) * X_BYTES;
        if (bias) add_bias(sums[slab], bias, left + 64 * own, n);
        store(y, sums[slab], base + staging, group, top, left + 64 * own);
      }
    }
    PTX("cp.async.bulk.wait_group.read 0;" ::);
  }
}
