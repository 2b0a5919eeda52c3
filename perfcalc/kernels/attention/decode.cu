// Attention for one query a head, on a cache that lies in pages. It waits for memory alone.
//
// A cluster takes one KV head of one sequence, whose queries are the rows of a matrix. Its warps
// take 16 keys each in turn, through rings of their own, so none waits for another until the end.
// Their results are then merged within each block, and across the cluster, in a fixed order.
//
// The launcher defines these:
//   D, PAGE           the size of a head, and the tokens in a page
//   SPLITS, WARPS     the blocks in a cluster, and the warps in a block
//   STAGES            the steps that a warp's ring holds
//   HALF              the type in PTX
//   ENTRY, LENGTH     the types of the table's entries, and of the lengths

constexpr int KEYS = 16, WORDS = D / 8, STRIDE = KEYS * WARPS * SPLITS;
constexpr u32 HALF_STAGE = KEYS * 2 * D, RING_BYTES = STAGES * 2 * HALF_STAGE;
constexpr u32 PITCH = 4 * (D + 4);  // A row of results is followed by its peak and its total.

// A row's 16-byte words are swizzled, so that eight rows of one column lie in different banks.
__device__ inline u32 word_at(u32 key, u32 word) { return 16 * (key * WORDS + (word ^ key % 8)); }

__device__ inline void multiply(float (&sums)[4], const u32 (&a)[4], u32 low, u32 high) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32." HALF "." HALF ".f32"
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(low), "r"(high));
}

__device__ inline u32 packed(float low, float high) {
  u32 both;
  asm("cvt.rn." HALF "x2.f32 %0, %2, %1;" : "=r"(both) : "f"(low), "f"(high));
  return both;
}

// A thread holds parts of two rows, which lie 8 apart.
struct Softmax {
  float output[WORDS][4] = {}, peak[2] = {-1e30f, -1e30f}, total[2] = {};

  __device__ void attend(const u32 (&q)[D / 16][4], u32 stage, int keys, float scale) {
    u32 lane = threadIdx.x % 32, b[4], weights[4];
    float scores[2][4] = {};
#pragma unroll
    for (int i = 0; i < D / 16; i++) {
      PTX("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
          : "r"(stage + word_at(lane % 8 + lane / 16 * 8, 2 * i + lane / 8 % 2)));
      multiply(scores[0], q[i], b[0], b[1]), multiply(scores[1], q[i], b[2], b[3]);
    }
#pragma unroll
    for (int row = 0; row < 2; row++) {
      float own[4], highest = peak[row];
#pragma unroll
      for (int i = 0; i < 4; i++) {
        bool is_seen = int(i / 2 * 8 + lane % 4 * 2 + i % 2) < keys;
        own[i] = is_seen ? scale * scores[i / 2][2 * row + i % 2] : __int_as_float(0xff800000);
        highest = fmaxf(highest, own[i]);
      }
      highest = fmaxf(highest, __shfl_xor_sync(~0u, highest, 1));
      highest = fmaxf(highest, __shfl_xor_sync(~0u, highest, 2));
      float shrink = exp2f(peak[row] - highest);
      peak[row] = highest, total[row] *= shrink;
#pragma unroll
      for (int i = 0; i < 4; i++) total[row] += own[i] = exp2f(own[i] - highest);
#pragma unroll
      for (int i = 0; i < 2 * WORDS; i++) output[i / 2][2 * row + i % 2] *= shrink;
      weights[row] = packed(own[0], own[1]), weights[row + 2] = packed(own[2], own[3]);
    }
#pragma unroll
    for (int i = 0; i < WORDS; i += 2) {
      PTX("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
          : "r"(stage + HALF_STAGE + word_at(lane % 16, i + lane / 16)));
      multiply(output[i], weights, b[0], b[1]), multiply(output[i + 1], weights, b[2], b[3]);
    }
  }

  __device__ void save(char* to, u32 rows) {
#pragma unroll
    for (int row = 0; row < 2; row++) {
      u32 lane = threadIdx.x % 32, place = lane / 4 + 8 * row;
      float2* own = reinterpret_cast<float2*>(to + place * PITCH);
      total[row] += __shfl_xor_sync(~0u, total[row], 1);
      total[row] += __shfl_xor_sync(~0u, total[row], 2);
      if (place >= rows) continue;
#pragma unroll
      for (int i = 0; i < WORDS; i++) {
        own[4 * i + lane % 4] = {output[i][2 * row], output[i][2 * row + 1]};
      }
      if (lane % 4 == 0) own[D / 2] = {peak[row], total[row]};
    }
  }
};

// Four neighbours of a row, with that row's peak and total.
struct Result {
  float4 sums;
  float2 scale;
};

template <int PARTS, typename Where>
__device__ inline Result merged(u32 item, Where part_at) {
  Result parts[PARTS], whole = {{}, {-1e30f, 0}};
#pragma unroll
  for (int i = 0; i < PARTS; i++) {
    u32 row = part_at(i) + item / (D / 4) * PITCH;
    auto& [sums, scale] = parts[i];
    PTX("ld.shared::cluster.v4.f32 {%0, %1, %2, %3}, [%6];"
        "ld.shared::cluster.v2.f32 {%4, %5}, [%7];"
        : "=&f"(sums.x), "=&f"(sums.y), "=&f"(sums.z), "=&f"(sums.w), "=f"(scale.x), "=f"(scale.y)
        : "r"(row + item % (D / 4) * 16), "r"(row + 4 * D));
    whole.scale.x = fmaxf(whole.scale.x, scale.x);
  }
#pragma unroll
  for (auto& [sums, scale] : parts) {
    float share = exp2f(scale.x - whole.scale.x);
    whole.sums.x += share * sums.x, whole.sums.y += share * sums.y;
    whole.sums.z += share * sums.z, whole.sums.w += share * sums.w;
    whole.scale.y += share * scale.y;
  }
  return whole;
}

__device__ inline void store(uint2* to, Result result) {
  float4 y = result.sums;
  float share = __frcp_rn(fmaxf(result.scale.y, 1e-30f));  // An empty sequence gives zeros.
  *to = {packed(share * y.x, share * y.y), packed(share * y.z, share * y.w)};
}

// The strides are in bytes, and the table has `width` entries for each sequence.
extern "C" __global__ void __cluster_dims__(SPLITS) __launch_bounds__(32 * WARPS)
decode_kernel(const u32* q_pointer, const char* k, const char* v, uint2* y, const ENTRY* table,
              const LENGTH* lengths, u64 page_stride, u64 token_stride, u64 head_stride, u32 rows,
              u32 kv_heads, u32 width, float scale) {
  extern __shared__ __align__(128) char memory[];
  u32 base = __cvta_generic_to_shared(memory), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  warp = __shfl_sync(~0u, warp, 0);  // The compiler then knows that the lanes branch together.
  u32 split = blockIdx.x % SPLITS, head = blockIdx.x / SPLITS, ring = base + warp * RING_BYTES;
  int first = KEYS * (split * WARPS + warp);
  table += u64(head / kv_heads) * width, lengths += head / kv_heads;
  q_pointer += u64(head) * rows * (D / 2), y += u64(head) * rows * (D / 4);
  auto entry_of = [&](u32 step) {
    return table + min((first + (step + lane) * STRIDE) / PAGE, width - 1);
  };
  PTX("prefetch.global.L2 [%0]; prefetch.global.L2 [%1];"
      "griddepcontrol.wait; griddepcontrol.launch_dependents;"
      :: "l"(entry_of(0)), "l"(lengths));

  // Each lane reads the page of one of the next 32 steps. Those past the end are never used.
  ENTRY pages, coming = *entry_of(0);
  int length = max(0ll, min((long long)*lengths, 1ll * width * PAGE));
  u32 q[D / 16][4];
#pragma unroll
  for (int i = 0; i < D / 4; i++) {
    u32 row = min(lane / 4 + i % 2 * 8, rows - 1);
    q[i / 4][i % 4] = (q_pointer + row * (D / 2) + lane % 4)[i / 2 * 4];
  }
  // Keys past the end are filled with zeros, as the rest of a page may hold anything.
  auto fetch = [&](int start, ENTRY page, u32 stage) {
    u64 at = page * page_stride + (start % PAGE + lane / WORDS) * token_stride +
             head % kv_heads * head_stride + lane % WORDS * 16;
    if (start < length) {
#pragma unroll
      for (int i = 0; i < KEYS; i += 32 / WORDS, at += 32 / WORDS * token_stride) {
        int key = i + lane / WORDS;
        u32 to = ring + stage * 2 * HALF_STAGE + word_at(key, lane % WORDS);
        PTX("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %4;"
            "cp.async.cg.shared.global.L2::128B [%2], [%3], 16, %4;"
            :: "r"(to), "l"(k + at), "r"(to + HALF_STAGE), "l"(v + at),
               "r"(start + key < length ? 16 : 0));
      }
    }
    PTX("cp.async.commit_group;" ::);
  };

  Softmax softmax;
  Cursor at;
  int step = 0, start = first - STAGES * STRIDE;
#pragma unroll 1
  do {
    if (step % 32 == 0) pages = coming, coming = *entry_of(step + 32);
    if (step >= STAGES) {
      PTX("cp.async.wait_group %0;" :: "n"(STAGES - 1));
      __syncwarp();
      softmax.attend(q, ring + at.stage * 2 * HALF_STAGE, length - start, scale);
      __syncwarp();
    }
    fetch(start + STAGES * STRIDE, __shfl_sync(~0u, pages, step % 32), at.stage);
    at.advance(), step++;
  } while ((start += STRIDE) < length);
  softmax.save(memory + warp * RING_BYTES, rows);
  __syncthreads();

  u32 items = rows * (D / 4), shared = WARPS * RING_BYTES;
  for (u32 item = threadIdx.x; item < items; item += 32 * WARPS) {
    Result own = merged<WARPS>(item, [&](int i) { return base + i * RING_BYTES; });
    char* row = memory + shared + item / (D / 4) * PITCH;
    if (SPLITS == 1) store(y + item, own);
    else reinterpret_cast<float4*>(row)[item % (D / 4)] = own.sums;
    if (SPLITS > 1 && item % (D / 4) == 0) *reinterpret_cast<float2*>(row + 4 * D) = own.scale;
  }
  if (SPLITS == 1) return;
  share_with_cluster();
  for (u32 item = (warp * SPLITS + split) * 32 + lane; item < items; item += 32 * WARPS * SPLITS) {
    store(y + item, merged<SPLITS>(item, [&](int i) { return in_block(i, base + shared); }));
  }
  outlive_readers();
}
