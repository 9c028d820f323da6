"""GCD-T the slow, plain way, sharing no code with the engine.

Hugging Face's own forward pass runs on a batch of four copies of one sentence: the total, focus, rest and bias streams.
Hooks replace each module's output with what the equations say.
"""

import copy

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

ACTIVATIONS = ("GELUActivation", "NewGELUActivation", "SiLUActivation", "Tanh", "ReLU")


def share(f, streams, rule):
    x, focus, rest, bias = streams
    if rule == "additive":
        return streams * f(x) / x
    new_focus = f(x) - f(rest + bias)
    if rule != "marginal":
        new_focus = (new_focus + f(focus + bias) - f(bias)) / 2
    return torch.stack([f(x), new_focus, f(x) - new_focus - f(bias), f(bias)])


def multiply(a, b):
    """CD's product of two decomposed matrices."""
    focus = a[1] @ b[1] + a[1] @ b[3] + a[3] @ b[1]
    rest = a[2] @ b[0] + (a[1] + a[3]) @ b[2]
    return torch.stack([a[0] @ b[0], focus, rest, a[3] @ b[3]])


def attend(module, q, k, v, mask, scaling, **_):
    k, v = (t.repeat_interleave(q.shape[1] // t.shape[1], dim=1) for t in (k, v))

    def softmax(scores):
        return (scores * scaling + (0 if mask is None else mask[0])).softmax(-1)

    if module.config.splits_attention:
        return multiply(share(softmax, multiply(q, k.mT), "shapley"), v).transpose(1, 2), None
    return (softmax(q[0] @ k[0].mT) @ v).transpose(1, 2), None


AttentionInterface.register("weights_of_first_row", attend)
AttentionMaskInterface.register("weights_of_first_row", eager_mask)


def to_bias(streams, vector):
    return (
        streams if vector is None else torch.stack([streams[0], streams[1] - vector, streams[2] - vector, streams[3]])
    )


def decomposed(module, streams, output, rule):
    name = type(module).__name__
    if name in ("Linear", "Conv1D"):
        return to_bias(output, module.bias)
    if name in ACTIVATIONS:
        return share(module.forward, streams, rule)
    if name.endswith("Norm") and rule == "marginal":
        return share(module.forward, streams, rule)
    if name == "LayerNorm":
        scaled = (streams - streams.mean(-1, keepdim=True)) / (streams[0].var(-1, False, True) + module.eps).sqrt()
        return to_bias(scaled * module.weight + (0 if module.bias is None else module.bias), module.bias)
    if name.endswith("RMSNorm"):
        return streams / (streams[0].square().mean(-1, keepdim=True) + module.variance_epsilon).sqrt() * module.weight
    if name.endswith("RobertaClassificationHead"):
        return module.out_proj(share(torch.tanh, module.dense(streams[:, 0]), rule))
    if hasattr(module, "gate_proj"):
        pair, f, down = (module.gate_proj(streams), module.up_proj(streams)), module.act_fn.forward, module.down_proj
    elif hasattr(module, "Wi"):
        pair, f, down = module.Wi(streams).chunk(2, dim=-1), module.act.forward, module.Wo
    else:
        return None
    if rule == "additive":
        return down(f(pair[0][0]) * pair[1])
    return down(share(lambda both: f(both[0]) * both[1], torch.stack(pair, dim=1), rule))


def _prepare(model, layer):
    """A float64 copy of the model, and the module whose input is split."""
    model = copy.deepcopy(model).double()
    model.config._attn_implementation = "weights_of_first_row"
    model.config.splits_attention = False
    if layer == 0 and hasattr(model.base_model, "embeddings"):
        return model, next(m for m in model.base_model.embeddings.modules() if isinstance(m, torch.nn.LayerNorm))
    return model, next(m for m in model.modules() if isinstance(m, torch.nn.ModuleList))[layer]


@torch.no_grad()
def _logits(model, ids, copies, position):
    logits = model(ids.expand(copies, -1)).logits
    return logits if logits.ndim == 2 else logits[:, position]


def three_streams(model, ids, members, position, layer, rule):
    """The total, focus, rest and bias logits of one sentence and one group."""
    model, first = _prepare(model, layer)
    started = []

    def split(_, inputs):
        x, inside = inputs[0][0], members[:, None]
        started.append(True)
        model.config.splits_attention = rule == "cd-t"
        return (torch.stack([x, x * inside, x * ~inside, 0 * x]), *inputs[1:])

    def replace(module, inputs, output):
        return decomposed(module, inputs[0], output, rule) if started and inputs else None

    first.register_forward_pre_hook(split)
    with torch.nn.modules.module.register_module_forward_hook(replace):
        return _logits(model, ids, 4, position)


def ablated(model, ids, members, position, layer):
    """Ordinary logits, and those with the group's states zeroed and the attention weights held."""
    model, first = _prepare(model, layer)
    keep = torch.stack([torch.ones_like(members), ~members])[:, :, None]
    first.register_forward_pre_hook(lambda _, inputs: (inputs[0] * keep, *inputs[1:]))
    return _logits(model, ids, 2, position)
