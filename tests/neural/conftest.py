import random
import shutil
from functools import cache

import polars as pl
import pytest

FILLER = (
    "the patient was seen today and feels well with mild pain in left right knee after walking home "
    "blood tests were normal we will see again next month rest advised"
)
OTHER_WORDS = "zebra cha ds vasc score is of - . > < [ ] ##ds ##2 0 1 2 3 4 5 6 7 8 9"
MENTION = pl.Struct({"concept": pl.String, "start": pl.Int64, "end": pl.Int64, "section": pl.String})


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT of one layer, so that no test downloads anything."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    words = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER.split(), *OTHER_WORDS.split()])
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
    )
    folder = tmp_path_factory.mktemp("tiny-encoder")
    transformers.BertTokenizer(vocab={word: row for row, word in enumerate(words)}).save_pretrained(folder)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def filler():
    return lambda words, seed: " ".join(random.Random(seed).choices(FILLER.split(), k=words))


@pytest.fixture(scope="session")
def planted(filler):
    """Notes of random words, where only the word "zebra" tells the label."""

    def notes(count, seed=0):
        texts = [
            f"{filler(row % 9 + 1, f'{seed} {row}')} {'Zebra' if row % 2 else 'rest'} {filler(8, f'{row} {seed}')}."
            for row in range(count)
        ]
        labels = ["striped" if row % 2 else "plain" for row in range(count)]
        return pl.DataFrame({"note_id": [f"n{row}" for row in range(count)], "text": texts, "coat": labels})

    return notes


@pytest.fixture(scope="session")
def as_examples():
    def examples(texts, mentions=None):
        rows = {"text": list(texts), "mentions": mentions or [[] for _ in texts]}
        return pl.DataFrame(rows, schema={"text": pl.String, "mentions": pl.List(MENTION)})

    return examples


@pytest.fixture(scope="session")
def trained(request, afqi_at, planted, tmp_path_factory):
    """A workspace with the model `coat` of a given pair, trained once on the planted notes."""

    @cache
    def home_of(pair):
        home = tmp_path_factory.mktemp("home")
        planted(200).write_csv(home / "notes.csv")
        options = ["--data", home / "notes.csv", "--language", "en", "--model", pair]
        if pair.startswith(("lstm", "fasttext", "doc2vec")):
            pytest.importorskip("gensim")
        if pair.startswith(("lstm", "finetuned", "frozen")):
            encoder = shutil.copytree(request.getfixturevalue("tiny_encoder"), home / "encoder")
            options += ["--encoder", encoder] * (pair != "lstm") + [
                "--learning-rate",
                0.01 if pair == "lstm" else 0.003,
            ]
        afqi_at(home, "train", "coat", *options)
        shutil.rmtree(home / "encoder", ignore_errors=True)  # A trained model needs its encoder no more.
        return home

    return home_of
