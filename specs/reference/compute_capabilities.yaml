# What every NVIDIA GPU of one compute capability shares. A spec gets these keys by naming its
# compute_capability, and may override them.
"7.0":
  sm: &volta
    source: cuda-guide
    warp_size: 32
    max_warps: 64
    max_blocks: {value: 32, source: cuda-occupancy}
    max_threads_per_block: 1024
    registers: 65536
    max_registers_per_thread: 255
    register_unit: {value: 256, source: cuda-occupancy}
    partitions: {value: 4, source: cuda-occupancy}
    smem: 96 KiB
    smem_per_block: {value: 96 KiB, mark: unverified}
    smem_unit: {value: 256 B, source: cuda-occupancy}
    smem_reserved: 0 B
    smem_bytes_per_clock: {value: 128, mark: derived}  # 32 banks of 4 bytes
    exp_per_clock: {value: 16, source: cuda-practices}
  vector: &full_fp64_64_lanes {source: cuda-practices, fma_per_clock: {fp32: 64, fp64: 32}}
"7.5":
  sm:
    <<: *volta
    max_warps: 32
    max_blocks: {value: 16, source: cuda-occupancy}
    smem: 64 KiB
    smem_per_block: 64 KiB
  vector: {source: cuda-practices, fma_per_clock: {fp32: 64, fp64: 2}}
"8.0":
  sm: &ampere
    <<: *volta
    smem: 164 KiB
    smem_per_block: 163 KiB
    smem_unit: {value: 128 B, source: cuda-occupancy}
    smem_reserved: 1024 B
  vector: *full_fp64_64_lanes
"8.6":
  sm: &small
    <<: *ampere
    max_warps: 48
    max_blocks: {value: 16, source: cuda-occupancy}
    smem: 100 KiB
    smem_per_block: 99 KiB
  vector: &slow_fp64 {source: cuda-practices, fma_per_clock: {fp32: 128, fp64: 2}}
"8.9":
  sm: &ada {<<: *small, max_blocks: {value: 24, source: cuda-occupancy}}
  vector: *slow_fp64
"9.0":
  sm: &hopper
    <<: *ampere
    smem: 228 KiB
    smem_per_block: 227 KiB
    barriers: {value: 64, source: cuda-occupancy}
  vector: &full_fp64 {source: cuda-practices, fma_per_clock: {fp32: 128, fp64: 64}}
"10.0":
  sm: &blackwell {<<: *hopper, tensor_memory: {value: 256 KiB, source: ptx}}
  vector: *full_fp64
"10.3":
  sm: {<<: *blackwell, exp_per_clock: {value: 32, source: nvidia-softmax-blog, mark: derived}}
  vector: *slow_fp64
"12.0":
  sm: {<<: *ada, barriers: {value: 24, source: cuda-occupancy}}
  vector: *slow_fp64
