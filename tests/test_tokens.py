import gzip
import hashlib
from pathlib import Path
from unittest import mock

import pytest
from tiktoken_ext import openai_public

from ctxmode import _tokens


@pytest.mark.parametrize("name", ["o200k_base", "cl100k_base"])
def test_the_shipped_encoding_is_the_one_that_tiktoken_pins(name):
    with mock.patch.object(openai_public, "load_tiktoken_bpe") as download:
        definition = getattr(openai_public, name)()
    folder = Path(_tokens.__file__).parent
    vocabulary = gzip.decompress((folder / f"{name}.tiktoken.gz").read_bytes())
    assert hashlib.sha256(vocabulary).hexdigest() == download.call_args.kwargs["expected_hash"]
    ranks = [int(rank) for rank in vocabulary.split()[1::2]]
    assert ranks == list(range(len(ranks)))
    assert (folder / f"{name}.pattern").read_text().strip() == definition["pat_str"]


def test_special_tokens_count_as_text():
    count = _tokens.counter("o200k_base")
    assert count("hello world") == 2
    assert count("<|endoftext|>") > 1
