"""Time one peer on a JSON file of `texts` and `terms`. Runs in the peer's own environment; prints notes a second.

    PEER_PYTHON benchmarks/peers.py edsnlp|medspacy|clinlp FILE

Each peer finds sentences, the given terms, and negation, family and hypothesis with the rules that it ships. Its
imports, its set-up and a first note are not timed.
"""

import json
import sys
import time
from pathlib import Path


def edsnlp_pipeline(terms):
    import edsnlp
    import edsnlp.pipes as eds

    nlp = edsnlp.blank("eds")
    matcher = eds.matcher(terms={"finding": terms}, attr="NORM")
    for pipe in (eds.sentences(), eds.normalizer(), matcher, eds.negation(), eds.family(), eds.hypothesis()):
        nlp.add_pipe(pipe)
    return nlp


def medspacy_pipeline(terms):
    import medspacy
    import spacy
    from medspacy.ner import TargetRule

    # spaCy's sentence splitter is several times faster than medspaCy's default.
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp = medspacy.load(nlp, medspacy_enable=["medspacy_target_matcher", "medspacy_context", "medspacy_sectionizer"])
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(term, "finding") for term in terms])
    return nlp


def clinlp_pipeline(terms):
    import clinlp.ie  # noqa: F401
    import spacy

    nlp = spacy.blank("clinlp")
    nlp.add_pipe("clinlp_normalizer")
    nlp.add_pipe("clinlp_sentencizer")
    matcher = nlp.add_pipe("clinlp_rule_based_entity_matcher", config={"attr": "NORM"})
    matcher.add_terms_from_dict({"finding": terms})
    nlp.add_pipe("clinlp_context_algorithm", config={"phrase_matcher_attr": "NORM"})
    return nlp


if __name__ == "__main__":
    task = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
    pipelines = {"edsnlp": edsnlp_pipeline, "medspacy": medspacy_pipeline, "clinlp": clinlp_pipeline}
    nlp = pipelines[sys.argv[1]](task["terms"])
    nlp(task["texts"][0])
    started = time.perf_counter()
    found = sum(len(doc.ents) or len(doc.spans.get("ents", ())) for doc in nlp.pipe(task["texts"]))
    seconds = time.perf_counter() - started
    print(json.dumps({"notes_a_second": len(task["texts"]) / seconds, "mentions": found}))
