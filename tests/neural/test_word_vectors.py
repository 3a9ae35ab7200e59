import gzip
import shutil

import numpy as np
import pytest

from etl.errors import UserError
from models.catalogue import new_representation
from models.options import Options

gensim = pytest.importorskip("gensim")

VECTORS = "4 2\nHeart 3 0\nlung 0 1\nheart 9 9\nkidney 1 1\n"


@pytest.fixture
def features(as_examples):
    def fit_and_transform(training, texts, representation="fasttext", **options):
        part = new_representation(Options("x", "en", representation, **options))
        part.fit(part.prepare(as_examples(training)))
        return part.transform(part.prepare(as_examples(texts)))

    return fit_and_transform


@pytest.fixture
def vectors_file(tmp_path):
    path = tmp_path / "words.vec"
    path.write_text(VECTORS, encoding="utf-8")
    return path


def test_the_three_poolings(features, vectors_file):
    def pooled(pooling):
        notes = ["Heart, heart; lung unheard", "", "kidney"]
        return features(["heart lung", "heart"], notes, vectors=str(vectors_file), pooling=pooling)

    rare = np.log(3 / 2) + 1
    np.testing.assert_allclose(pooled("mean"), [[2, 1 / 3], [0, 0], [1, 1]], rtol=1e-6)
    np.testing.assert_allclose(pooled("sentence")[0], [2 / 3, 1 / 3], rtol=1e-6)
    np.testing.assert_allclose(pooled("tfidf")[0], [6 / (2 + rare), rare / (2 + rare)], rtol=1e-6)


@pytest.mark.parametrize("name", ["BioWordVec.vec.bin", "words.vec.gz"])
def test_binary_and_packed_files_give_the_same(name, features, vectors_file):
    other = vectors_file.with_name(name)
    gensim.models.KeyedVectors.load_word2vec_format(vectors_file).save_word2vec_format(other, binary=".bin" in name)
    assert features(["heart"], ["heart lung"], vectors=str(other)).tolist() == [[1.5, 0.5]]


def test_a_whole_fasttext_model_also_gives_vectors_for_new_training_words(features, tmp_path):
    model = gensim.models.FastText([["heart", "lung"]], vector_size=4, min_count=1, bucket=50, workers=1)
    gensim.models.fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    with (tmp_path / "model.bin").open("rb") as plain, gzip.open(tmp_path / "model.bin.gz", "wb") as packed:
        shutil.copyfileobj(plain, packed)
    found = features(["hearts"], ["hearts"], vectors=str(tmp_path / "model.bin"))
    np.testing.assert_allclose(found[0], model.wv["hearts"], rtol=1e-5)
    with pytest.raises(UserError, match="Unpack it"):
        features(["hearts"], ["hearts"], vectors=str(tmp_path / "model.bin.gz"))


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), ("", "cannot be read"), (VECTORS[:20], "cannot be read"), ("1 1\nhart 1\n", "no word of")],
)
def test_a_bad_vectors_file_is_named(content, message, features, tmp_path):
    path = tmp_path / "bad.vec"
    if content is not None:
        path.write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=f"bad.vec.*{message}"):
        features(["heart"], ["heart"], vectors=str(path))


def test_self_trained_vectors_know_a_misspelt_word_by_its_parts(features, planted):
    walking, typo, other = features(planted(40)["text"], ["walking", "walkingg", "zebra"], pooling="sentence")
    assert typo @ walking > typo @ other


def test_a_doc2vec_vector_does_not_depend_on_the_other_notes(features, planted):
    training = planted(40)["text"]
    together = features(training, ["zebra knee " * 50, "", training[0]], "doc2vec")
    assert np.array_equal(together[2], features(training, [training[0]], "doc2vec")[0])
    assert together[0].any()
    assert not together[1].any()
