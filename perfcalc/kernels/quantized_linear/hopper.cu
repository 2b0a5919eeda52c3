// y = x @ w.T on Hopper, for weights in 4 bits. They lie along the instruction's rows, and are
// unpacked straight into the registers that it reads. One step takes a group of 128 along k.
//
// k is split among the blocks of a cluster, and again among the teams of a block. All leave their
// sums in shared memory, where the blocks add them up in a fixed order.
//
// The launcher defines these:
//   TOKENS, ROWS      a tile's tokens and weight rows; each warpgroup owns 64 of the rows
//   SPLITS, TEAMS     the blocks in a cluster, and the teams that take a block's steps in turn
//   STAGES            the steps that shared memory holds
//   BLOCKS_PER_SM     the blocks that an SM must have registers for
//   HALF, BASE        the type in PTX, and a pair of its numbers whose last place is 1
//   WGMMA             the instruction for this type and width

constexpr int TEAM_WARPS = ROWS / 16, WARPS = TEAMS * TEAM_WARPS + 1, SUMS = TOKENS / 2;
constexpr u32 X_BYTES = 256 * TOKENS, STAGE_BYTES = X_BYTES + 64 * ROWS;
// Barriers come first, as the sums later take the place of the stages.
constexpr u32 FULL = 0, FREE = 8 * STAGES, RING = 1024, SCALES = RING + STAGES * STAGE_BYTES;
constexpr u32 PITCH = 4 * (ROWS + 4);  // The padding spreads a warp's sums over all the banks.
static_assert(STAGES % TEAMS == 0 && STAGES >= 2 * TEAMS, "a team holds two stages at once");
static_assert(TEAMS * TOKENS * PITCH <= STAGES * (STAGE_BYTES + 4 * ROWS), "the sums must fit");

__device__ inline void copy(u32 to, const void* from, u32 bytes, u32 barrier) {
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :: "r"(to), "l"(from), "r"(bytes), "r"(barrier));
}

// The compiler gives TMA its arguments directly only if it knows that one thread runs.
__device__ inline bool elected() {
  u32 is_elected;
  PTX("{ .reg .pred one; elect.sync _|one, ~0; selp.u32 %0, 1, 0, one; }" : "=r"(is_elected) :);
  return is_elected;
}

// One group of one row, of which each of four threads holds a quarter.
struct Row {
  u32 words[4], scale, zero;

  __device__ Row(u32 codes, u32 scales) {
    PTX("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
        : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(codes));
    PTX("{ .reg .b32 both; ld.shared.b32 both, [%2]; prmt.b32 %0, both, 0, 0x1010;"
        "prmt.b32 %1, both, 0, 0x3232; add.rn." HALF "x2 %1, %1, %3; }"
        : "=r"(scale), "=&r"(zero) : "r"(scales), "r"(BASE));
  }

  // Two codes become the low bits of two floats, so no conversion is needed.
  __device__ u32 pair(int word, int place) const {
    u32 found;
    asm volatile("lop3.b32 %0, %1, 0x000f000f, %2, 0xea; sub.rn." HALF "x2 %0, %0, %3;"
                 "mul.rn." HALF "x2 %0, %0, %4;"
                 : "=&r"(found) : "r"(words[word] >> 4 * place), "r"(BASE), "r"(zero), "r"(scale));
    return found;
  }
};

// Half a group is unpacked while the tensor cores multiply the half before it.
__device__ inline void multiply(float (&sums)[SUMS], u32 base, u32 team, u32 row, int steps) {
  Cursor at{team};
  u32 last = 0;
#pragma unroll 1
  for (int step = team; step < steps; step += TEAMS, last = at.stage, at.advance(TEAMS)) {
    u32 x = base + RING + at.stage * STAGE_BYTES, scales = base + SCALES + 4 * ROWS * at.stage;
    u32 codes = x + X_BYTES + 64 * row + threadIdx.x % 4 * 16;
    wait(base + FULL + 8 * at.stage, at.phase);
    Row upper(codes, scales + 4 * row), lower(codes + 64 * 8, scales + 4 * (row + 8));
#pragma unroll
    for (int half = 0; half < 2; half++) {
      u32 a[4][4];
#pragma unroll
      for (int i = 0; i < 16; i++) {
        a[i / 4][i % 4] = (i % 2 ? lower : upper).pair(2 * half + i / 8, i / 2 % 4);
      }
      PTX("wgmma.fence.sync.aligned;" ::);
#pragma unroll
      for (int part = 0; part < 4; part++) {
        WGMMA(sums, a[part], operand(x) + half * 8 * TOKENS + 2 * part, 1);
      }
      PTX("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::);
      if (half == 0) {
        PTX("{ .reg .pred mine; setp.ne.u32 mine, %1, 0;"
            "@mine mbarrier.arrive.shared::cta.b64 _, [%0]; }"
            :: "r"(base + FREE + 8 * last), "r"(u32(threadIdx.x % 32 == 0 && step >= TEAMS)));
      }
    }
  }
  PTX("wgmma.wait_group.sync.aligned 0;" ::);
#pragma unroll
  for (int i = 0; i < SUMS; i++) PTX("" : "+f"(sums[i]) :);
}

// A thread adds up four neighbours at a time. The cluster's warps take them in turn.
__device__ inline void add_parts(u32 parts, u32 warp, unsigned short* y, int tokens, int rows,
                                 int n) {
  constexpr int STRIDE = 32 * WARPS * SPLITS, TURNS = (TOKENS * ROWS / 4 - 1) / STRIDE + 1;
  u32 own = (warp * SPLITS + blockIdx.x % SPLITS) * 32 + threadIdx.x % 32;
  float4 totals[TURNS] = {};
#pragma unroll
  for (int turn = 0; turn < TURNS; turn++) {
    u32 token = (own + turn * STRIDE) / (ROWS / 4), row = (own + turn * STRIDE) % (ROWS / 4) * 4;
#pragma unroll
    for (int part = 0; part < SPLITS * TEAMS; part++) {
      u32 at = parts + (part % TEAMS * TOKENS + token) * PITCH + 4 * row;
      float4 more = {}, &total = totals[turn];
      if (SPLITS > 1) at = in_block(part / TEAMS, at);
      PTX("{ .reg .pred wanted; setp.ne.u32 wanted, %5, 0;"
          "@wanted ld.shared::cluster.v4.f32 {%0, %1, %2, %3}, [%4]; }"
          : "+f"(more.x), "+f"(more.y), "+f"(more.z), "+f"(more.w)
          : "r"(at), "r"(u32(token < tokens && row < rows)));
      total = {total.x + more.x, total.y + more.y, total.z + more.z, total.w + more.w};
    }
  }
#pragma unroll
  for (int turn = 0; turn < TURNS; turn++) {
    u32 token = (own + turn * STRIDE) / (ROWS / 4), row = (own + turn * STRIDE) % (ROWS / 4) * 4;
    if (token < tokens && row < rows) {
      PTX("{ .reg .b32 low, high; cvt.rn." HALF "x2.f32 low, %2, %1;"
          "cvt.rn." HALF "x2.f32 high, %4, %3; st.global.v2.b32 [%0], {low, high}; }"
          :: "l"(y + u64(token) * n + row), "f"(totals[turn].x), "f"(totals[turn].y),
             "f"(totals[turn].z), "f"(totals[turn].w));
    }
  }
}

extern "C" __global__ void __cluster_dims__(SPLITS) __launch_bounds__(32 * WARPS, BLOCKS_PER_SM)
int4_kernel(const __grid_constant__ TensorMap x, const char* codes, const char* scales,
            unsigned short* y, int m, int n, int groups, int prefetched) {
  extern __shared__ __align__(1024) char memory[];
  // The shuffles make these values that the compiler keeps, once for each warp.
  u32 base = __shfl_sync(~0u, u32(__cvta_generic_to_shared(memory)), 0);
  u32 warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
  u32 lane = threadIdx.x % 32, split = blockIdx.x % SPLITS, tile = blockIdx.x / SPLITS;
  // TMA is slow past an edge. So a last tile is moved back, and a lone one loads only its tokens.
  int down = (m - 1) / TOKENS + 1, tokens = min(m, TOKENS);
  int top = min(tile % down * TOKENS, m - tokens), left = tile / down * ROWS;
  int rows = min(n - left, ROWS), first = groups * split / SPLITS;
  int steps = groups * (split + 1) / SPLITS - first;
  codes += 64 * (u64(first) * n + left), scales += 4 * (u64(first) * n + left);

  if (threadIdx.x < STAGES) {
    PTX("mbarrier.init.shared::cta.b64 [%0], 1; mbarrier.init.shared::cta.b64 [%1], %2;"
        "fence.mbarrier_init.release.cluster;"
        :: "r"(base + FULL + 8 * lane), "r"(base + FREE + 8 * lane), "n"(TEAM_WARPS));
  } else if (threadIdx.x == 32) {
    PTX("prefetch.tensormap [%0];" :: "l"(&x));
  }
  // While the kernel before ends, the first steps' weights are brought to the L2. That is safe even
  // if it is still writing them, for its writes go through the L2 too.
  if (elected()) {
#pragma unroll 1
    for (int step = warp; step < min(steps, prefetched); step += WARPS) {
      PTX("cp.async.bulk.prefetch.L2.global [%0], %1; cp.async.bulk.prefetch.L2.global [%2], %3;"
          :: "l"(codes + 64ull * n * step), "r"(64 * rows), "l"(scales + 4ull * n * step),
             "r"(4 * rows));
    }
  }
  __syncthreads();
  PTX("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::);

  if (warp < WARPS - 1) {
    u32 team = warp / TEAM_WARPS, row = warp % TEAM_WARPS * 16 + lane / 4;
    u32 own = base + RING + (team * TOKENS + lane % 4 * 2) * PITCH + 4 * row;
    float sums[SUMS] = {};
    multiply(sums, base, team, row, steps);
    PTX("bar.sync 1, %0;" :: "n"(32 * (WARPS - 1)));
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
      PTX("st.shared.f32 [%0], %1;"
          :: "r"(own + (i / 4 * 8 + i % 2) * PITCH + i / 2 % 2 * 32), "f"(sums[i]));
    }
  } else {
    Cursor at;
#pragma unroll 1
    for (int step = 0; step < steps; step++, at.advance(), codes += 64ull * n, scales += 4ull * n) {
      u32 full = base + FULL + 8 * at.stage, to = base + RING + at.stage * STAGE_BYTES;
      if (step >= STAGES) wait(base + FREE + 8 * at.stage, at.phase ^ 1);
      if (!elected()) continue;
      PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
          :: "r"(full), "r"(68 * rows + 256 * tokens));
      copy(to + X_BYTES, codes, 64 * rows, full);
      copy(base + SCALES + 4 * ROWS * at.stage, scales, 4 * rows, full);
      load(x, to, full, 128 * (first + step), top);
      load(x, to + X_BYTES / 2, full, 128 * (first + step) + 64, top);
    }
  }
  __syncwarp();
  if (SPLITS > 1) share_with_cluster();
  else __syncthreads();
  add_parts(base + RING, warp, y + u64(top) * n + left, tokens, rows, n);
  if (SPLITS > 1) outlive_readers();
}
