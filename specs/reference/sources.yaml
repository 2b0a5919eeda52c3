# The documents that `source` keys name. `second_hand` marks one whose figures were read in someone
# else's transcription. For a set of times, `credits` says whose they are, and `sustained` that they
# were taken with no rest, and so include the card's throttling.
a100-whitepaper: {citation: NVIDIA A100 Tensor Core GPU Architecture whitepaper, second_hand: true}
ada-pro-whitepaper: {citation: 'NVIDIA Ada professional GPU architecture whitepaper, Table 2', second_hand: true}
ada-whitepaper: {citation: 'NVIDIA Ada GPU Architecture whitepaper, Appendix A', second_hand: true}
aiconfigurator:
  citation: 'NVIDIA''s aiconfigurator: times published in version 0.12.0, Apache-2.0, https://github.com/ai-dynamo/aiconfigurator'
  credits: [NVIDIA's aiconfigurator]
  sustained: true
aiconfigurator-systems: The system files of NVIDIA's aiconfigurator 0.12.0, https://github.com/ai-dynamo/aiconfigurator
aiter:
  citation: 'AMD''s AITER: times of the fastest tuned kernels, MIT, https://github.com/ROCm/aiter'
  credits: [AMD's AITER]
  sustained: true
aiter-block-scaled:
  citation: 'AMD''s AITER, whose block-scaled kernels are far from the peak: MIT, https://github.com/ROCm/aiter'
  credits: ['AMD''s AITER, whose block-scaled kernels are far from the peak']
  sustained: true
amd-datasheets: {citation: AMD's data sheet for this GPU, second_hand: true}
aws-neuron: AWS Neuron documentation, the Trainium2 and Trainium3 architecture guides for NKI, https://github.com/aws-neuron/aws-neuron-sdk
calibration:
  citation: 'perfcalc''s own runs: times of PyTorch 2.11; see docs/models/predict.md'
  credits: [perfcalc's own runs]
corsair-summaries: Press summaries of d-Matrix's claims, https://vengineer.hatenablog.com/entry/2023/10/24/080000
cuda-guide: {citation: 'CUDA Programming Guide, appendix Compute Capabilities', second_hand: true}
cuda-occupancy: cuda_occupancy.h, CUDA 13.0
cuda-practices: {citation: 'CUDA C++ Best Practices Guide, Table 5', second_hand: true}
deepbench:
  citation: 'Baidu''s DeepBench: times of cuBLAS 10.1, Apache-2.0, https://github.com/baidu-research/DeepBench'
  credits: [Baidu's DeepBench]
  sustained: true
deepseek-hardware: {citation: 'Insights into DeepSeek-V3, ISCA 2025, arXiv:2505.09343, Section 4', second_hand: true}
device-reports: deviceQuery, nvidia-smi and PyTorch output that users have published
dgx-1: {citation: NVIDIA DGX-1 with Tesla V100 whitepaper, second_hand: true}
export-summaries: Third-party articles on the export models, https://willitrunai.com/es/gpus/h20-96gb and https://www.philisun.com/technical-analysis/nvidia-h800-vs-h100-a-technical-deep-dive-into-politically-defined-ai-chips
ga102-whitepaper: {citation: NVIDIA Ampere GA102 GPU Architecture whitepaper, second_hand: true}
geforce-databases: {citation: 'Third-party GPU databases, https://fpsbench.com and https://hmc-tech.com', second_hand: true}
google-tpu-docs: Google Cloud, TPU7x (Ironwood), https://docs.cloud.google.com/tpu/docs/tpu7x
google-tpu-wiki: Google's ML workload debugging wiki, https://github.com/google/ml-workload-debugging-wiki
gpu-databases: Third-party GPU databases, https://sysrqmts.com
groq-brief: {citation: GroqChip Processor Product Brief v1.5, second_hand: true}
groq3-summaries: {citation: Press summaries of NVIDIA's figures for the Groq 3 LPX rack, second_hand: true}
h100-datasheet: {citation: NVIDIA H100 datasheet, second_hand: true}
h100-nvl-brief: {citation: NVIDIA H100 NVL Product Brief PB-11773-001 and the H100 datasheet, second_hand: true}
h100-reseller: A reseller's copy of the H100 specifications, https://archive-lib.hpctech.co.jp/gpuproduct/nvidia-h100.html
h200-calibration:
  citation: 'perfcalc''s own runs and NVIDIA''s aiconfigurator: see docs/cards.md'
  credits: [perfcalc's own runs, NVIDIA's aiconfigurator]
hgx-page: {citation: 'NVIDIA HGX platform page, eight-GPU totals divided by eight', second_hand: true}
horowitz: {citation: 'M. Horowitz, Computing''s Energy Problem (and what we can do about it), ISSCC 2014', second_hand: true}
jax: JAX's TPU tables, https://github.com/jax-ml/jax
jupiter: JUPITER's configuration, https://apps.fz-juelich.de/jsc/hps/jupiter/configuration.html
llvm-amdgpu: LLVM's AMDGPU back end, https://github.com/llvm/llvm-project
lockwood: G. Lockwood's processor notes, https://glennklockwood.com/garden/processors/h100
ml-engineering: S. Bekman, Machine Learning Engineering Open Book, https://github.com/stas00/ml-engineering
mtia-summaries: {citation: 'Press summaries of Meta''s announcement, https://techpowerup.com/news-tags/Triton', second_hand: true}
neusight:
  citation: 'Georgia Tech''s and Microsoft''s NeuSight: times of PyTorch 2.1, MIT, https://github.com/sitar-lab/NeuSight'
  credits: [Georgia Tech's and Microsoft's NeuSight]
  sustained: true
nvidia-datasheets: {citation: NVIDIA's datasheet and product page for this GPU, second_hand: true}
nvidia-softmax-blog: https://developer.nvidia.com/blog/making-softmax-more-efficient-with-nvidia-blackwell-ultra/
probe: perfcalc probe, on one card with untouched clocks
ptx: {citation: NVIDIA PTX ISA, second_hand: true}
rocm: AMD ROCm documentation, https://github.com/ROCm/ROCm
rtx-pro-whitepaper: {citation: 'NVIDIA RTX Blackwell PRO GPU Architecture whitepaper, Table 4', second_hand: true}
rtx-whitepaper: {citation: 'NVIDIA RTX Blackwell GPU Architecture whitepaper, Table 3', second_hand: true}
rubin-cpx-summaries: {citation: 'Press summaries of NVIDIA''s announcement, https://awesomeagents.ai/hardware/nvidia-rubin-cpx', second_hand: true}
rubin-page: {citation: 'NVIDIA Vera Rubin NVL72 product page, preliminary figures', second_hand: true}
scaling-book: How To Scale Your Model, TPU chapter, https://github.com/jax-ml/scaling-book
t4-launch-report: T4 launch report, https://geektopia.es/es/technology/2018/09/13/noticias/nvidia-presenta-la-nueva-tesla-t4-basada-en-turing-orientada-a-inteligencia-artificial.html
tpu-v1-paper: {citation: 'Jouppi et al., In-Datacenter Performance Analysis of a Tensor Processing Unit, ISCA 2017, arXiv:1704.04760', second_hand: true}
tpu-v2-v3-paper: {citation: 'Jouppi et al., A Domain-Specific Supercomputer for Training Deep Neural Networks, CACM 2020', second_hand: true}
tpu-v4-paper: {citation: 'Jouppi et al., TPU v4: An Optically Reconfigurable Supercomputer, ISCA 2023, arXiv:2304.01433', second_hand: true}
v100-whitepaper: {citation: NVIDIA Tesla V100 GPU Architecture whitepaper, second_hand: true}
vidur:
  citation: 'Microsoft''s Vidur: times of PyTorch, MIT, https://github.com/microsoft/vidur'
  credits: [Microsoft's Vidur]
  sustained: true
wse3-summaries: Summaries of Cerebras's claims, https://www.yobitel.com/knowledge-base/cerebras-wse-3
xla: OpenXLA's GPU target specs, https://github.com/openxla/xla
