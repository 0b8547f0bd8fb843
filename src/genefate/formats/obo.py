"""Ontologies: OBO files, or tables of terms and of parents."""

import io
from dataclasses import dataclass, field

from genefate.formats.tabular import read_table
from genefate.formats.text import plain_name, read_text
from genefate.run.errors import AnyPath, InputError

# Annotations carry up these relations only; they do not through `regulates`.
_UPWARD = {"isa", "is_a", "is a", "part_of", "part of"}
_ASPECTS = {
    "P": ["p", "bp", "process", "biological_process", "biological process"],
    "F": ["f", "mf", "function", "molecular_function", "molecular function"],
    "C": ["c", "cc", "component", "cellular_component", "cellular component"],
}
ASPECT_LETTERS = {word: letter for letter, words in _ASPECTS.items() for word in words}


@dataclass
class Ontology:
    """By term: its name, its aspect (`P`, `F` or `C`), and its parents."""

    names: dict[str, str] = field(default_factory=dict)
    aspects: dict[str, str] = field(default_factory=dict)
    parents: dict[str, list[str]] = field(default_factory=dict)


def read_ontology(path: AnyPath) -> Ontology:
    return _read_obo(path) if plain_name(path).suffix.lower() == ".obo" else _read_terms(path)


def _read_obo(path: AnyPath) -> Ontology:
    import fastobo

    clauses = fastobo.term
    ontology = Ontology()
    try:
        frames = list(fastobo.iter(io.BytesIO(f"{read_text(path)}\n".encode()), threads=1))
    except SyntaxError as error:
        remedy = "Download the OBO file again"
        raise InputError("this is not valid OBO", remedy, path=path, line=error.lineno) from error
    for frame in (frame for frame in frames if isinstance(frame, clauses.TermFrame)):
        term, parents, other_ids = str(frame.id), [], []
        for clause in frame:
            if isinstance(clause, clauses.NameClause):
                ontology.names[term] = clause.name
            elif isinstance(clause, clauses.NamespaceClause):
                ontology.aspects[term] = ASPECT_LETTERS.get(str(clause.namespace), "")
            elif isinstance(clause, clauses.AltIdClause):
                other_ids.append(str(clause.alt_id))
            elif isinstance(clause, clauses.IsAClause) or (
                isinstance(clause, clauses.RelationshipClause) and str(clause.typedef) in _UPWARD
            ):
                parents.append(str(clause.term))
        ontology.parents[term] = parents
        for other in other_ids:
            ontology.parents[other], ontology.aspects[other] = (
                [term],
                ontology.aspects.get(term, ""),
            )
    if not ontology.parents:
        raise InputError("the ontology has no terms", "Download it again", path=path)
    return ontology


def _read_terms(path: AnyPath) -> Ontology:
    table = read_table(path, expected=["child", "parent", "ontology", "aspect", "namespace"])
    ontology = Ontology()
    if table.find("parent") is None:
        terms = table.text(0).to_list()
        aspects = table.text(table.require("aspect", "ontology", "namespace")).str.to_lowercase()
        ontology.names.update(zip(terms, table.text(table.require("name", "term")), strict=True))
        ontology.aspects.update(
            zip(terms, (ASPECT_LETTERS.get(a, "") for a in aspects), strict=True)
        )
        return ontology
    if (relation := table.find("relation", "relationship", "relationship_type")) is not None:
        table = table.take(table.text(relation).str.to_lowercase().is_in(_UPWARD).to_numpy())
    for child, parent in zip(table.text("child"), table.text("parent"), strict=True):
        ontology.parents.setdefault(child, []).append(parent)
    return ontology
