"""From concepts to the terms, guards and kinds that the matcher works with. The library has checked them."""

from collections.abc import Iterable, Iterator

from etl.concepts.library import Library
from etl.concepts.schema import Wording
from etl.text.rule_file import Kind, RuleFile, Term, Unless


def nightly_concepts(library: Library) -> list[str]:
    """A drug, or a concept with a `value`, is reported as its parent with that value."""
    concepts = ((name, library.concepts[name]) for name in library.nightly)
    return [name for name, concept in concepts if not (concept.parent and (concept.value or concept.atc))]


def concept_rules(library: Library, names: Iterable[str], language: str) -> RuleFile:
    terms, unless, kinds = list[Term](), list[Unless](), list[Kind]()
    for name in names:
        terms += terms_of(library, name, name, language)
        for each in (each for member in lineage(library, name) for each in wordless(library, member, language)):
            if each.not_preceded_by or each.not_followed_by:
                unless.append(
                    Unless.model_construct(
                        concepts=[name], preceded_by=each.not_preceded_by, followed_by=each.not_followed_by
                    )
                )
        for member in dict.fromkeys([*lineage(library, name), *library.family(name)]):
            if member == name or member not in library.drug_classes:
                wordings = library.concepts[member].wordings(language)
                unless += [
                    Unless.model_construct(concepts=[name], inside=each.not_inside)
                    for each in wordings
                    if each.not_inside
                ]
        kinds += [
            Kind.model_construct(concept=name, **each.model_dump(include={"value", "of", "preceded_by", "followed_by"}))
            for each in wordless(library, name, language)
            if each.preceded_by or each.followed_by
        ]
    return RuleFile.model_construct(terms=terms, unless=unless, kinds=kinds)


def wordless(library: Library, name: str, language: str) -> list[Wording]:
    return [each for each in library.concepts[name].wordings(language) if not each.has_words]


def lineage(library: Library, name: str) -> list[str]:
    """A concept, and those above it that its words count for."""
    parents = [] if name in library.drug_classes else library.concepts[name].parent
    return [name, *(each for parent in parents for each in lineage(library, parent))]


def terms_of(
    library: Library, name: str, reported: str, language: str, value: str | None = None, bars: Iterable[Wording] = ()
) -> Iterator[Term]:
    """Those of a concept and of all below it. A class of drugs is reported by its own name only."""
    concept = library.concepts[name]
    value = name if concept.atc or name in library.drug_classes else concept.value or value
    bars = [*bars, *wordless(library, name, language)] if name != reported else []
    for wording in concept.wordings(language):
        for phrases, capitals in ((wording.words, False), (wording.abbreviations, True)):
            if phrases:
                yield Term.model_construct(
                    concept=reported,
                    phrases=phrases,
                    capitals=capitals,
                    value=wording.value or value,
                    number=wording.number,
                    preceded_by=wording.preceded_by,
                    followed_by=wording.followed_by,
                    not_preceded_by=[pattern for each in (wording, *bars) for pattern in each.not_preceded_by],
                    not_followed_by=[pattern for each in (wording, *bars) for pattern in each.not_followed_by],
                )
    for child in library.children[name]:
        if child not in library.drug_classes:
            yield from terms_of(library, child, reported, language, value, bars)
