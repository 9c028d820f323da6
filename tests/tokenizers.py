"""Small tokenizers of the real kinds, so that tests need no download."""

import string

import transformers
from tokenizers import pre_tokenizers

from tests.tiny import DECODERS, tiny_model

WORDS = ["the", "The", "dog", "cat", "bit", "saw", "was", "by", "Kim", "did", "ed", "ing"]


def tiny_tokenizer(architecture):
    """WordPiece for the BERTs and byte-level BPE for the rest. A few words are one token; most split."""
    if architecture in ("bert", "distilbert"):
        letters = string.ascii_lowercase + string.digits
        pieces = [*letters, *string.punctuation, *(f"##{letter}" for letter in letters), *map(str.lower, WORDS)]
        vocabulary = dict.fromkeys(["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *pieces])
        return transformers.BertTokenizer(vocab={token: index for index, token in enumerate(vocabulary)})
    merges = list(dict.fromkeys((w[:i], w[i]) for word in WORDS for w in [f"Ġ{word}"] for i in range(1, len(w))))
    special = ["<|endoftext|>"] if architecture in DECODERS else ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    vocabulary = [*special, *sorted(pre_tokenizers.ByteLevel.alphabet()), *(left + right for left, right in merges)]
    kind = transformers.GPT2Tokenizer if architecture in DECODERS else transformers.RobertaTokenizer
    return kind(vocab={token: index for index, token in enumerate(vocabulary)}, merges=merges)


def save_tiny_pretrained(architecture, folder):
    tokenizer = tiny_tokenizer(architecture)
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id, "max_position_embeddings": 514}
    tiny_model(architecture, "lm", **sizes).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
