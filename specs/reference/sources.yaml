# The documents that `source` keys name. `second_hand` marks one whose figures were read in
# someone else's transcription, and not in the original.
a100-whitepaper: {second_hand: NVIDIA A100 Tensor Core GPU Architecture whitepaper}
ada-pro-whitepaper: {second_hand: "NVIDIA Ada professional GPU architecture whitepaper, Table 2"}
ada-whitepaper: {second_hand: "NVIDIA Ada GPU Architecture whitepaper, Appendix A"}
aiconfigurator: "NVIDIA's aiconfigurator: times published in version 0.12.0, Apache-2.0, https://github.com/ai-dynamo/aiconfigurator"
aiconfigurator-systems: The system files of NVIDIA's aiconfigurator 0.12.0, https://github.com/ai-dynamo/aiconfigurator
aiter: "AMD's AITER: times of the fastest tuned kernels, MIT, https://github.com/ROCm/aiter"
aiter-block-scaled: "AMD's AITER, whose block-scaled kernels are far from the peak: MIT, https://github.com/ROCm/aiter"
amd-datasheets: {second_hand: AMD's data sheet for this GPU}
aws-neuron: AWS Neuron documentation, Trainium2 Architecture and its guide for NKI, https://github.com/aws-neuron/aws-neuron-sdk
calibration: "perfcalc's own runs: times of PyTorch 2.11; see docs/models/predict.md"
corsair-summaries: Press summaries of d-Matrix's claims, https://vengineer.hatenablog.com/entry/2023/10/24/080000
cuda-guide: {second_hand: "CUDA Programming Guide, appendix Compute Capabilities"}
cuda-occupancy: cuda_occupancy.h, CUDA 13.0
cuda-practices: {second_hand: "CUDA C++ Best Practices Guide, Table 5"}
deepbench: "Baidu's DeepBench: times of cuBLAS 10.1, Apache-2.0, https://github.com/baidu-research/DeepBench"
deepseek-hardware: {second_hand: "Insights into DeepSeek-V3, ISCA 2025, arXiv:2505.09343, Section 4"}
device-reports: deviceQuery, nvidia-smi and PyTorch output that users have published
dgx-1: {second_hand: NVIDIA DGX-1 with Tesla V100 whitepaper}
export-summaries: Third-party articles on the export models, https://willitrunai.com/es/gpus/h20-96gb and https://www.philisun.com/technical-analysis/nvidia-h800-vs-h100-a-technical-deep-dive-into-politically-defined-ai-chips
ga102-whitepaper: {second_hand: NVIDIA Ampere GA102 GPU Architecture whitepaper}
google-tpu-docs: Google Cloud, TPU7x (Ironwood), https://docs.cloud.google.com/tpu/docs/tpu7x
google-tpu-wiki: Google's ML workload debugging wiki, https://github.com/google/ml-workload-debugging-wiki
gpu-databases: Third-party GPU databases, https://sysrqmts.com
groq-brief: {second_hand: GroqChip Processor Product Brief v1.5}
h100-datasheet: {second_hand: NVIDIA H100 datasheet}
h100-nvl-brief: {second_hand: NVIDIA H100 NVL Product Brief PB-11773-001 and the H100 datasheet}
h100-reseller: A reseller's copy of the H100 specifications, https://archive-lib.hpctech.co.jp/gpuproduct/nvidia-h100.html
h200-calibration: "perfcalc's own runs and NVIDIA's aiconfigurator: see docs/cards.md"
hgx-page: {second_hand: "NVIDIA HGX platform page, eight-GPU totals divided by eight"}
horowitz: {second_hand: "M. Horowitz, Computing's Energy Problem (and what we can do about it), ISSCC 2014"}
jax: JAX's TPU tables, https://github.com/jax-ml/jax
jupiter: JUPITER's configuration, https://apps.fz-juelich.de/jsc/hps/jupiter/configuration.html
llvm-amdgpu: LLVM's AMDGPU back end, https://github.com/llvm/llvm-project
lockwood: G. Lockwood's processor notes, https://glennklockwood.com/garden/processors/h100
ml-engineering: S. Bekman, Machine Learning Engineering Open Book, https://github.com/stas00/ml-engineering
neusight: "Georgia Tech's and Microsoft's NeuSight: times of PyTorch 2.1, MIT, https://github.com/sitar-lab/NeuSight"
nvidia-datasheets: {second_hand: NVIDIA's datasheet and product page for this GPU}
nvidia-softmax-blog: https://developer.nvidia.com/blog/making-softmax-more-efficient-with-nvidia-blackwell-ultra/
probe: perfcalc probe, on one card with untouched clocks
ptx: {second_hand: NVIDIA PTX ISA}
rocm: AMD ROCm documentation, https://github.com/ROCm/ROCm
rtx-pro-whitepaper: {second_hand: "NVIDIA RTX Blackwell PRO GPU Architecture whitepaper, Table 4"}
rtx-whitepaper: {second_hand: "NVIDIA RTX Blackwell GPU Architecture whitepaper, Table 3"}
t4-launch-report: T4 launch report, https://geektopia.es/es/technology/2018/09/13/noticias/nvidia-presenta-la-nueva-tesla-t4-basada-en-turing-orientada-a-inteligencia-artificial.html
tpu-v1-paper: {second_hand: "Jouppi et al., In-Datacenter Performance Analysis of a Tensor Processing Unit, ISCA 2017, arXiv:1704.04760"}
tpu-v2-v3-paper: {second_hand: "Jouppi et al., A Domain-Specific Supercomputer for Training Deep Neural Networks, CACM 2020"}
tpu-v4-paper: {second_hand: "Jouppi et al., TPU v4: An Optically Reconfigurable Supercomputer, ISCA 2023, arXiv:2304.01433"}
v100-whitepaper: {second_hand: NVIDIA Tesla V100 GPU Architecture whitepaper}
vidur: "Microsoft's Vidur: times of PyTorch, MIT, https://github.com/microsoft/vidur"
wse3-summaries: Summaries of Cerebras's claims, https://www.yobitel.com/knowledge-base/cerebras-wse-3
xla: OpenXLA's GPU target specs, https://github.com/openxla/xla
