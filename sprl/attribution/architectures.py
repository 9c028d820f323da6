"""Adapters: each describes a family of Hugging Face models as steps, borrowing their weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from sprl.attribution.attention import Attention, mean_pool, share_heads
from sprl.attribution.network import Network
from sprl.attribution.steps import (
    Affine,
    Step,
    activation,
    add,
    chain,
    concatenate,
    gated,
    linear,
    norm,
    reshape,
    skip,
)


def _post_norm_block(attention: Step, first_norm: Any, mlp: Step, second_norm: Any) -> Step:
    return chain(add(skip, attention), norm(first_norm), add(chain(), mlp), norm(second_norm))


def _pre_norm_block(first_norm: Any, attention: Step, second_norm: Any, mlp: Step) -> Step:
    return chain(add(skip, chain(norm(first_norm), attention)), add(chain(), chain(norm(second_norm), mlp)))


def _mlp(up: Any, f: Any, down: Any) -> Step:
    return chain(linear(up), activation(f), linear(down))


def _places(ids: Tensor) -> Tensor:
    return torch.arange(ids.shape[1]).expand_as(ids)


def _after_norm(embedding_norm: Any, blocks: list[Step]) -> list[Step]:
    return [chain(norm(embedding_norm), blocks[0]), *blocks[1:]]


def _decoder(model: Any, classifies: bool, blocks: list[Step], final_norm: Any, places: Any = None) -> Network:
    def lookups(ids: Tensor, _: Tensor) -> list[Any]:
        return [(model.get_input_embeddings(), ids), *([] if places is None else [(places, _places(ids))])]

    output = Affine.of(model.score if classifies else model.get_output_embeddings())
    return Network(lookups, blocks, norm(final_norm), output, "last" if classifies else "anywhere", causal=True)


def _bert_blocks(base: Any) -> list[Step]:
    def block(layer: Any) -> Step:
        a, out = layer.attention.self, layer.attention.output
        attention = Attention(linear(a.query), linear(a.key), linear(a.value), a.num_attention_heads, a.scaling)
        mlp = _mlp(layer.intermediate.dense, layer.intermediate.intermediate_act_fn, layer.output.dense)
        return _post_norm_block(chain(attention, linear(out.dense)), out.LayerNorm, mlp, layer.output.LayerNorm)

    return _after_norm(base.embeddings.LayerNorm, [block(layer) for layer in base.encoder.layer])


def bert(model: Any, classifies: bool) -> Network:
    blocks, e = _bert_blocks(model.bert), model.bert.embeddings

    def lookups(ids: Tensor, types: Tensor) -> list[Any]:
        return [(e.word_embeddings, ids), (e.token_type_embeddings, types), (e.position_embeddings, _places(ids))]

    if classifies:
        head = chain(linear(model.bert.pooler.dense), activation(torch.tanh))
        return Network(lookups, blocks, head, Affine.of(model.classifier), "first")
    lm = model.cls.predictions
    head = chain(linear(lm.transform.dense), activation(lm.transform.transform_act_fn), norm(lm.transform.LayerNorm))
    return Network(lookups, blocks, head, Affine.of(lm.decoder), "anywhere")


def roberta(model: Any, classifies: bool) -> Network:
    e = model.roberta.embeddings

    def lookups(ids: Tensor, types: Tensor) -> list[Any]:
        places = e.create_position_ids_from_input_ids(ids, e.padding_idx)
        return [(e.word_embeddings, ids), (e.token_type_embeddings, types), (e.position_embeddings, places)]

    network = partial(Network, lookups, _bert_blocks(model.roberta), reserved_positions=e.padding_idx + 1)
    if classifies:
        head = chain(linear(model.classifier.dense), activation(torch.tanh))
        return network(head, Affine.of(model.classifier.out_proj), "first")
    lm = model.lm_head
    return network(chain(linear(lm.dense), activation(F.gelu), norm(lm.layer_norm)), Affine.of(lm.decoder), "anywhere")


def distilbert(model: Any, classifies: bool) -> Network:
    def block(layer: Any) -> Step:
        a = layer.attention
        attention = Attention(linear(a.q_lin), linear(a.k_lin), linear(a.v_lin), a.n_heads, a.scaling)
        mlp = _mlp(layer.ffn.lin1, layer.ffn.activation, layer.ffn.lin2)
        return _post_norm_block(chain(attention, linear(a.out_lin)), layer.sa_layer_norm, mlp, layer.output_layer_norm)

    def lookups(ids: Tensor, _: Tensor) -> list[Any]:
        return [(e.word_embeddings, ids), (e.position_embeddings, _places(ids))]

    e = model.distilbert.embeddings
    blocks = _after_norm(e.LayerNorm, [block(layer) for layer in model.distilbert.transformer.layer])
    if classifies:
        head = chain(linear(model.pre_classifier), activation(torch.relu))
        return Network(lookups, blocks, head, Affine.of(model.classifier), "first")
    head = chain(linear(model.vocab_transform), activation(model.activation), norm(model.vocab_layer_norm))
    return Network(lookups, blocks, head, Affine.of(model.vocab_projector), "anywhere")


def modernbert(model: Any, classifies: bool) -> Network:
    def block(layer: Any) -> Step:
        a, rotary = layer.attn, partial(base.rotary_emb, layer_type=layer.attention_type)
        q, k, v = map(linear, Affine.of(a.Wqkv).thirds())
        heads, scaling = model.config.num_attention_heads, a.head_dim**-0.5
        attention = Attention(q, k, v, heads, scaling, window=a.sliding_window, rotary=rotary)
        mlp = chain(linear(layer.mlp.Wi), gated(layer.mlp.act), linear(layer.mlp.Wo))
        return _pre_norm_block(layer.attn_norm, chain(attention, linear(a.Wo)), layer.mlp_norm, mlp)

    base = model.model
    blocks = _after_norm(base.embeddings.norm, [block(layer) for layer in base.layers])
    network = partial(Network, lambda ids, _: [(base.embeddings.tok_embeddings, ids)], blocks)
    head = chain(linear(model.head.dense), activation(model.head.act), norm(model.head.norm))
    if classifies and model.config.classifier_pooling == "mean":
        return network(head, Affine.of(model.classifier), "mean", pool=chain(norm(base.final_norm), mean_pool))
    output = Affine.of(model.classifier if classifies else model.decoder)
    return network(chain(norm(base.final_norm), head), output, "first" if classifies else "anywhere")


def gpt2(model: Any, classifies: bool) -> Network:
    def block(layer: Any) -> Step:
        a = layer.attn
        q, k, v = map(linear, Affine.of(a.c_attn).thirds())
        attention = chain(Attention(q, k, v, a.num_heads, a.scaling, causal=True), linear(a.c_proj))
        return _pre_norm_block(layer.ln_1, attention, layer.ln_2, _mlp(layer.mlp.c_fc, layer.mlp.act, layer.mlp.c_proj))

    base = model.transformer
    return _decoder(model, classifies, [block(layer) for layer in base.h], base.ln_f, base.wpe)


def gpt_neox(model: Any, classifies: bool) -> Network:
    def block(layer: Any) -> Step:
        a, first_norm, second_norm = layer.attention, layer.input_layernorm, layer.post_attention_layernorm
        q, k, v = map(linear, Affine.of(a.query_key_value).thirds(heads))
        attention = chain(Attention(q, k, v, heads, a.scaling, causal=True, rotary=base.rotary_emb), linear(a.dense))
        mlp = _mlp(layer.mlp.dense_h_to_4h, layer.mlp.act, layer.mlp.dense_4h_to_h)
        if not layer.use_parallel_residual:
            return _pre_norm_block(first_norm, attention, second_norm, mlp)
        return add(chain(norm(first_norm), attention), chain(skip, add(chain(), chain(norm(second_norm), mlp))))

    base, heads = model.gpt_neox, model.config.num_attention_heads
    return _decoder(model, classifies, [block(layer) for layer in base.layers], base.final_layer_norm)


def llama(model: Any, classifies: bool) -> Network:
    def block(layer: Any) -> Step:
        a, m = layer.self_attn, layer.mlp
        q, k, v = linear(a.q_proj), linear(a.k_proj), linear(a.v_proj)
        if hasattr(a, "q_norm"):  # Qwen3 normalises each head
            apart, together = reshape((-1,), (-1, a.head_dim)), reshape((-1, a.head_dim), (-1,))
            q, k = chain(q, apart, norm(a.q_norm), together), chain(k, apart, norm(a.k_norm), together)
        share = share_heads(a.head_dim, a.num_key_value_groups)
        window = config.sliding_window if config.model_type == "mistral" else getattr(a, "sliding_window", None)
        heads = config.num_attention_heads
        attention = Attention(q, chain(k, share), chain(v, share), heads, a.scaling, True, window, base.rotary_emb)
        mlp = chain(concatenate(linear(m.gate_proj), linear(m.up_proj)), gated(m.act_fn), linear(m.down_proj))
        mixer = chain(attention, linear(a.o_proj))
        return _pre_norm_block(layer.input_layernorm, mixer, layer.post_attention_layernorm, mlp)

    base, config = model.model, model.config
    return _decoder(model, classifies, [block(layer) for layer in base.layers], base.norm)


# By `config.model_type`.
ADAPTERS: dict[str, Callable[[Any, bool], Network]] = {
    "bert": bert,
    "roberta": roberta,
    "xlm-roberta": roberta,
    "distilbert": distilbert,
    "modernbert": modernbert,
    "gpt2": gpt2,
    "gpt_neox": gpt_neox,
    "llama": llama,
    "mistral": llama,
    "qwen2": llama,
    "qwen3": llama,
}
