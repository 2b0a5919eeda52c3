# Jouppi et al., "In-Datacenter Performance Analysis of a Tensor Processing Unit", ISCA 2017
# (arXiv:1704.04760), read in a transcription. Lists follow the order of `applications`.
applications: [MLP0, MLP1, LSTM0, LSTM1, CNN0, CNN1]

# Table 1. The paper's "ops per weight byte" are multiply-adds.
macs_per_byte: [200, 168, 64, 96, 2888, 1750]
# Shares of deployed TPUs are given for each pair (61, 29 and 5%), and split evenly here.
deployed_percent: [30.5, 30.5, 14.5, 14.5, 2.5, 2.5]

# Table 3. Here a multiply-add is two ops.
measured_tops: [12.3, 9.7, 3.7, 2.8, 86.0, 14.1]
cycles_percent:
  active: [12.7, 10.6, 8.2, 10.5, 78.2, 46.2]
  useful: [12.5, 9.4, 8.2, 6.3, 78.2, 22.5]
  weight_stall: [53.9, 44.2, 58.1, 62.1, 0.0, 28.1]
  weight_shift: [15.9, 13.4, 15.8, 17.1, 0.0, 7.0]
  non_matrix: [17.5, 31.9, 17.9, 10.3, 21.8, 18.7]

# Table 2, per die. Their other figures are in the specs of these chips.
dies:
  haswell: {idle_w: 41, busy_w: 145}
  k80: {idle_w: 25, busy_w: 98}
  tpuv1: {idle_w: 28, busy_w: 40}

# Table 4: MLP0's 99th-percentile response time, whose limit is 7 ms.
latency_limit_ms: 7
latency:
  - {chip: haswell, batch: 16, ms: 7.2, per_s: 5482}
  - {chip: haswell, batch: 64, ms: 21.3, per_s: 13194}
  - {chip: k80, batch: 16, ms: 6.7, per_s: 13461}
  - {chip: k80, batch: 64, ms: 8.3, per_s: 36465}
  - {chip: tpuv1, batch: 200, ms: 7.0, per_s: 225000}
  - {chip: tpuv1, batch: 250, ms: 10.0, per_s: 280000}

# Table 6, host time included.
speedups:
  - {chip: k80, baseline: haswell, each: [2.5, 0.3, 0.4, 1.2, 1.6, 2.7], geometric: 1.1, weighted: 1.9}
  - {chip: tpuv1, baseline: haswell, each: [41.0, 18.5, 3.5, 1.2, 40.3, 71.0], geometric: 14.5, weighted: 29.2}
  - {chip: tpuv1, baseline: k80, each: [16.7, 60.0, 8.0, 1.0, 25.4, 26.3], geometric: 13.2, weighted: 15.3}

# Section 7 and Figure 11, as the text gives them. LSTM1's matrix is the only shape published.
matrix_side: 600
findings:
  bandwidth ×4: {weighted: 3, text: about 3× on average; CNNs barely gain}
  clock ×4: {text: "little on average; CNNs about 2×, the others flat"}
  array ×2: {text: slightly slower on average}
  GDDR5: {geometric: 2.6, weighted: 3.9, text: the ridge moves from 1350 to 250}
  clock ×1.5: {text: almost no change}
  GDDR5, clock ×1.5: {geometric: 2.9, weighted: 3.9, text: no better than GDDR5 alone when weighted}
# The paper says over five times the bandwidth; this gives its ridge of about 250.
gddr5_gb_per_s: 180

# Table 2: the dies and the rated power of a whole server. The K80's and the TPU's hold a Haswell's.
# These watts are unverified, but they give the paper's ratios below.
servers:
  haswell: {dies: 2, power_w: 504}
  k80: {dies: 8, power_w: 1838}
  tpuv1: {dies: 4, power_w: 861}
# Section 5 and Figure 9: performance for a watt, by the geometric mean and the weighted one.
per_watt:
  - {chip: k80, baseline: haswell, total: [1.2, 2.1], incremental: [1.7, 2.9]}
  - {chip: tpuv1, baseline: haswell, total: [17, 34], incremental: [41, 83]}
  - {chip: tpuv1, baseline: k80, total: [14, 16], incremental: [25, 29]}

# Figure 2.
die_percent: {data buffers: 37, compute: 30, I/O: 10, control: 2}
