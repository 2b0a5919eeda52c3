# The documents that `source` keys name. `second_hand` marks one whose figures were read in
# someone else's transcription, and not in the original.
a100-whitepaper: {second_hand: NVIDIA A100 Tensor Core GPU Architecture whitepaper}
cuda-guide: {second_hand: "CUDA Programming Guide, appendix Compute Capabilities"}
cuda-occupancy: cuda_occupancy.h, CUDA 13.0
cuda-practices: {second_hand: "CUDA C++ Best Practices Guide, Table 5"}
device-reports: deviceQuery, nvidia-smi and PyTorch output that users have published
h100-datasheet: {second_hand: NVIDIA H100 datasheet}
h100-reseller: A reseller's copy of the H100 specifications, https://archive-lib.hpctech.co.jp/gpuproduct/nvidia-h100.html
lockwood: G. Lockwood's processor notes, https://glennklockwood.com/garden/processors/h100
ml-engineering: S. Bekman, Machine Learning Engineering Open Book, https://github.com/stas00/ml-engineering
nvidia-softmax-blog: https://developer.nvidia.com/blog/making-softmax-more-efficient-with-nvidia-blackwell-ultra/
ptx: {second_hand: NVIDIA PTX ISA}
tpu-v1-paper: {second_hand: "Jouppi et al., In-Datacenter Performance Analysis of a Tensor Processing Unit, ISCA 2017, arXiv:1704.04760"}
v100-whitepaper: {second_hand: NVIDIA Tesla V100 GPU Architecture whitepaper}
xla: OpenXLA's GPU target specs, https://github.com/openxla/xla
