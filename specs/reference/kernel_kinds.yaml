# What a kernel does, by its name. The first pattern that is found in a name gives its kind, in any
# letter case. Compilers name a fused kernel after every op near it, so theirs come first.
- {kind: attention, pattern: '^triton_tem_.*(flex|attention)'}
- {kind: convolution, pattern: '^triton_tem_.*conv'}
- {kind: matmul, pattern: '^triton_tem_|^triton_(b?mm|gemm)|^gemm_fusion'}
- {kind: norm, pattern: '^triton_(red|per|spl|mix)_.*norm'}
- {kind: reduction, pattern: '^triton_(red|per|spl|mix)_|^(input|loop)_\w*reduce\w*fusion|^wrapped_reduce'}
- {kind: copy, pattern: '^(input|loop|wrapped)_(transpose|concatenate|copy|slice|gather|scatter|pad)|^mem(cpy|set)'}
- {kind: elementwise, pattern: '^triton_(poi|for)?_|^(loop|input)_\w*fusion|^wrapped_'}
- {kind: communication, pattern: '[nr]ccl|msccl|nvshmem|deep_ep|cross_device_reduce|multimem_|quick_?reduce|(one|two)_?shot\w*_?all_?reduce|all_?reduce_?(fusion|(one|two)_?shot)|custom_all_?reduce'}
- {kind: copy, pattern: 'reshape_and_cache|concat_and_cache|store_(kv_?)?cache|set_kv_buffer|rocclr_(copy|fill)|nchwtonhwc|nhwctonchw|tensortransform|transpose_\d|catarray|direct_copy|(float8|b?float16)_copy|index_?select|index_elementwise|scatter_gather|vectorized_gather|fillfunctor|subtensorop|im2col|col2im'}
- {kind: attention, pattern: 'attn|attention|fmha|flash|sdpa|batch(decode|prefill)|(\b|_)mla(\b|_)|(\b|_)(pa|mha)_|merge_?states|^_fwd_(grouped_)?kernel|^bwd_kernel_d[kq]'}
- {kind: convolution, pattern: 'conv(?!ert)|fprop|dgrad|wgrad|igemm_|scudnn|winograd|implicit_?gemm'}
- {kind: matmul, pattern: 'gemm|gemv|matmul|nvjet|^(custom_)?cijk_|^bmm_|marlin|machete|fused_moe|fmoe|wvsplitk|splitkreduce|scaled_mm|pack_mm'}
- {kind: norm, pattern: '(rms|layer|batch|group|instance)_?norm|(\b|_)bn_[fb]w|(\b|_)ln_[fb]wd|gammabeta|rowwisemoments'}
- {kind: reduction, pattern: 'reduc|softmax|top_?k|argmax|radix|sort|scan|cumsum|histogram|nll_loss|cross_entropy|pool(?!ed)|sampling'}
- {kind: elementwise, pattern: 'elementwise|multi_tensor_apply|act_and_mul|silu|gelu|swiglu|relu|rotary|rope|quant|dropout|adam'}
- {kind: copy, pattern: 'copy|embedding|gather|scatter|permute|transpose|concat'}
