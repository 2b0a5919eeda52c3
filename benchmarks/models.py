"""Models of many kinds, for `perfcalc model` and `record_profiles.py`. They need transformers.

Each function returns a module and its inputs, on the default device. The specs' constants were
fitted to profiles of those in `FITTED`; those in `UNSEEN` only judge them.
"""

import torch
import transformers as hf
from torch import nn

BF16, FP16, FP32 = torch.bfloat16, torch.float16, torch.float32


def text(batch, length):
    ids = torch.randint(5, 30000, (batch, length))
    return {"input_ids": ids, "labels": ids}


def classifier(model, batch, dtype=BF16, side=224, channels_last=False):
    layout = torch.channels_last if channels_last else torch.contiguous_format
    pixels = torch.randn(batch, 3, side, side, dtype=dtype).contiguous(memory_format=layout)
    labels = torch.randint(0, 2, (batch,))
    model = model.to(dtype, memory_format=layout) if channels_last else model.to(dtype)
    return model, {"pixel_values": pixels, "labels": labels}


def decoder(kind, width, layers, heads, **sizes):
    sizes = {"intermediate_size": 4 * width, "vocab_size": 32000, "use_cache": False} | sizes
    config = hf.AutoConfig.for_model(
        kind, hidden_size=width, num_hidden_layers=layers, num_attention_heads=heads, **sizes
    )
    return hf.AutoModelForCausalLM.from_config(config)


class Autocast(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def forward(self, **inputs):
        with torch.autocast("cuda", BF16):
            return self.inner(**inputs)


def bert(batch=32, length=384):
    return hf.BertForMaskedLM(hf.BertConfig(num_hidden_layers=4)).to(BF16), text(batch, length)


def bert_small(batch=2, length=96):
    config = hf.BertConfig(hidden_size=384, intermediate_size=1536, num_hidden_layers=3)
    return hf.BertForMaskedLM(config).to(FP16), text(batch, length)


def gpt2_fp32(batch=4, length=512):
    return hf.GPT2LMHeadModel(hf.GPT2Config(n_layer=3, use_cache=False)), text(batch, length)


def opt_autocast(batch=8, length=700):
    model = hf.OPTForCausalLM(hf.OPTConfig(num_hidden_layers=4, use_cache=False))
    return Autocast(model), text(batch, length)


def t5(batch=16, length=300):
    config = hf.T5Config(num_layers=3, decoder_start_token_id=0, use_cache=False)
    return hf.T5ForConditionalGeneration(config).to(BF16), text(batch, length)


def qwen3(batch=2, length=4096):
    return decoder("qwen3", 2560, 4, 32, num_key_value_heads=8).to(BF16), text(batch, length)


def llama_eager(batch=3, length=1100):
    model = decoder("llama", 1024, 4, 16, attn_implementation="eager")
    return model.to(BF16), text(batch, length)


def llama_wide(batch=1, length=200):
    return decoder("llama", 4096, 3, 32, num_key_value_heads=8).to(BF16), text(batch, length)


def llama_checkpointed(batch=4, length=1536):
    model = decoder("llama", 1536, 6, 12).to(BF16)
    model.gradient_checkpointing_enable()
    return model, text(batch, length)


def gemma2(batch=2, length=2048):
    model = decoder("gemma2", 2304, 2, 8, num_key_value_heads=4, sliding_window=1024)
    return model.to(BF16), text(batch, length)


def mixtral(batch=4, length=1024):
    return decoder("mixtral", 1024, 2, 16).to(BF16), text(batch, length)


def whisper(batch=8):
    config = hf.WhisperConfig(use_cache=False)
    inputs = {"input_features": torch.randn(batch, 80, 3000, dtype=BF16)}
    inputs["labels"] = text(batch, 100)["labels"]
    return hf.WhisperForConditionalGeneration(config).to(BF16), inputs


def wav2vec2(batch=8):
    config = hf.Wav2Vec2Config(num_hidden_layers=3, mask_time_prob=0.0, layerdrop=0.0)
    return hf.Wav2Vec2Model(config).to(BF16), (torch.randn(batch, 80000, dtype=BF16),)


def swin(batch=48):
    return classifier(hf.SwinForImageClassification(hf.SwinConfig()), batch)


def dinov2(batch=6):
    config = hf.Dinov2Config(num_hidden_layers=4)
    return classifier(hf.Dinov2ForImageClassification(config), batch, FP16)


def convnext(batch=48):
    return classifier(hf.ConvNextForImageClassification(hf.ConvNextConfig()), batch)


def convnext_channels_last(batch=24):
    model = hf.ConvNextForImageClassification(hf.ConvNextConfig())
    return classifier(model, batch, FP16, channels_last=True)


def mobilenet(batch=96):
    return classifier(hf.MobileNetV2ForImageClassification(hf.MobileNetV2Config()), batch, FP16)


def efficientnet(batch=48):
    config = hf.EfficientNetConfig(width_coefficient=1.0, depth_coefficient=1.0, hidden_dim=1280)
    return classifier(hf.EfficientNetForImageClassification(config), batch, channels_last=True)


def resnet18_fp32(batch=128):
    sizes = {"layer_type": "basic", "depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512]}
    return classifier(hf.ResNetForImageClassification(hf.ResNetConfig(**sizes)), batch, FP32)


def resnet_channels_first(batch=40):
    config = hf.ResNetConfig(depths=[2, 2, 2, 2])
    return classifier(hf.ResNetForImageClassification(config), batch, side=256)


def resnet_autocast(batch=96):
    model = hf.ResNetForImageClassification(hf.ResNetConfig(depths=[2, 2, 2, 2]))
    model, inputs = classifier(model, batch, FP32, channels_last=True)
    return Autocast(model), inputs


def autoencoder(batch=8):
    def block(inputs, outputs, stride=1):
        return [nn.Conv2d(inputs, outputs, 3, stride, 1), nn.GroupNorm(32, outputs), nn.SiLU()]

    layers = [*block(3, 128), *block(128, 128), *block(128, 256, 2), *block(256, 512, 2)]
    layers += [nn.Upsample(scale_factor=2), *block(512, 256), nn.ConvTranspose2d(256, 128, 4, 2, 1)]
    return nn.Sequential(*layers).to(BF16), (torch.randn(batch, 3, 128, 128, dtype=BF16),)


def torch_transformer(batch=24, length=256):
    model = nn.Transformer(512, 8, 2, 2).to(BF16)
    return model, tuple(torch.randn(length, batch, 512, dtype=BF16) for _ in range(2))


FITTED = (
    *(bert, bert_small, gpt2_fp32, opt_autocast, t5, qwen3, llama_eager, llama_wide),
    *(llama_checkpointed, gemma2, mixtral, whisper, wav2vec2, swin, dinov2, convnext),
    *(convnext_channels_last, mobilenet, efficientnet, resnet18_fp32, resnet_channels_first),
    *(resnet_autocast, autoencoder, torch_transformer),
)


def bart(batch=16, length=512):
    config = hf.BartConfig(encoder_layers=4, decoder_layers=4, use_cache=False)
    return hf.BartForConditionalGeneration(config).to(BF16), text(batch, length)


def gpt_neox(batch=4, length=2048):
    return decoder("gpt_neox", 2048, 8, 16, vocab_size=50304).to(BF16), text(batch, length)


def deberta(batch=16, length=512):
    config = hf.DebertaV2Config(hidden_size=768, num_attention_heads=12, num_hidden_layers=6)
    return hf.DebertaV2ForMaskedLM(config).to(BF16), text(batch, length)


def clip(batch=256):
    inputs = {"pixel_values": torch.randn(batch, 3, 224, 224, dtype=BF16), "return_loss": True}
    return hf.CLIPModel(hf.CLIPConfig()).to(BF16), inputs | {"input_ids": text(batch, 77)["labels"]}


def regnet(batch=64):
    return classifier(hf.RegNetForImageClassification(hf.RegNetConfig()), batch, channels_last=True)


def segformer(batch=16):
    return classifier(hf.SegformerForImageClassification(hf.SegformerConfig()), batch, side=512)


UNSEEN = (bart, gpt_neox, deberta, clip, regnet, segformer)
