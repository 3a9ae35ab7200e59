"""TF-IDF over runs of stems. The default recipe adds the rules' findings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from etl.errors import UserError
from models.options import Options
from models.parts import Representation
from models.representations.ngrams import TermCounter, common_terms
from models.representations.rule_features import PREFIX, mark_findings, name_findings
from models.representations.runs import WORD_BITS, Counted, Stemmed
from models.representations.stems import stem_notes, stems_of, word_settings
from models.store import read_json, write_json

NOTES_TO_FIT = 8000  # Bounds memory. A term that is absent from so many notes is too rare to be kept anyway.


@dataclass(frozen=True)
class Prepared:
    stemmed: Stemmed | Counted
    findings: pl.Series

    def __getitem__(self, rows: np.ndarray) -> "Prepared":
        return Prepared(self.stemmed[rows], self.findings.gather(rows))


class Tfidf(Representation):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.word_settings, self.longest = word_settings(options), options.ngrams or options.method.ngrams

    def prepare(self, examples: pl.DataFrame) -> Prepared:
        if self.options.rule_features:
            findings = name_findings(examples)
        else:
            findings = pl.Series(dtype=pl.List(pl.String)).extend_constant(None, len(examples))
        return Prepared(Stemmed(*stem_notes(examples["text"], self.word_settings)), findings)

    def share(self, prepared: Prepared) -> Prepared:
        assert isinstance(prepared.stemmed, Stemmed)
        if len(prepared.stemmed.stems) >> WORD_BITS:  # A key has no room for so many.
            return prepared
        return Prepared(Counted.of(prepared.stemmed, self.longest), prepared.findings)

    def fit(self, prepared: Prepared) -> None:
        rows = np.random.default_rng(self.options.seed).permutation(len(prepared.findings))[:NOTES_TO_FIT]
        common = common_terms(prepared.stemmed[rows], self.longest, self.options.method.most_terms)
        self.terms = common["term"].to_list()
        if not self.terms:
            raise UserError("No word occurs in two training notes. Check that the text column holds the notes.")
        self.counter = TermCounter(self.terms)
        self.idf = (np.log((1 + len(rows)) / (1 + common["notes"].to_numpy())) + 1).astype(np.float32)
        self.findings = prepared.findings.explode().drop_nulls().unique().sort().to_list()

    def transform(self, prepared: Prepared) -> sparse.csr_matrix:
        totals = prepared.stemmed.lengths()
        blocks, start, marks = [], 0, mark_findings(prepared.findings, self.findings)
        for counts in self.counter.count(prepared.stemmed):
            rows = slice(start, start := start + counts.shape[0])
            blocks.append(sparse.hstack([self._weigh(counts, totals[rows]), marks[rows]], format="csr"))
        if len(blocks) == 1:
            return blocks[0]
        return sparse.vstack(blocks, format="csr") if blocks else sparse.csr_matrix((0, len(self.feature_names())))

    def _weigh(self, counts: sparse.csr_matrix, totals: np.ndarray) -> sparse.csr_matrix:
        """A `share` is the count over the note's total. The other weights come in a row of unit length."""
        kind = self.options.method.term_weight
        counts.data = (1 + np.log(counts.data) if kind == "log" else counts.data) * self.idf.take(counts.indices)
        if kind != "share":
            totals = np.sqrt(np.asarray(counts.power(2).sum(axis=1)).ravel())
        counts.data /= np.repeat(totals, counts.getnnz(axis=1))
        return counts

    def feature_names(self) -> list[str]:
        """Terms, whose stems are parted by spaces, then the rules' findings."""
        return self.terms + [PREFIX + name for name in self.findings]

    def terms_of(self, words: list[str]) -> list[str | None]:
        """The stem of each word; None for one that is left out."""
        return stems_of([word.lower() for word in words], self.word_settings)

    def save(self, folder: Path) -> None:
        saved = {"words": self.word_settings, "terms": self.terms, "idf": self.idf.tolist(), "findings": self.findings}
        write_json(folder / "terms.json", saved)

    def load(self, folder: Path) -> None:
        saved = read_json(folder / "terms.json")
        self.word_settings, self.terms, self.findings = saved["words"], saved["terms"], saved["findings"]
        self.idf = np.array(saved["idf"], np.float32)
        self.counter = TermCounter(self.terms)
