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
