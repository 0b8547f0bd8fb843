"""Newick trees, read and written without recursion so that any depth is safe."""

import math
import re
from dataclasses import dataclass

from genefate.formats.text import SAVE_AS_UTF8, UNREADABLE, read_text
from genefate.run.errors import AnyPath, InputError

# A quote opens a label only at its start: the one in 5'-nucleotidase is a letter.
_QUOTED = r"""(?<![^\s(),\]])(?:'(?:[^']|'')*'|"[^"]*")"""
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|\[[^\]]*\]")
_TREE_END = re.compile(rf"{_QUOTED}|\[[^\]]*\]|(;)")
# One node: the brackets that open before it, its label, its length, and what follows it.
_NODE = re.compile(r"([(\s]*+)([^,):]*+):?([^,)]*+)([,)]|\Z)")
_GAP = r"(?:\s|\[[^\]]*\])*+"
_NEXUS_TREE = re.compile(rf"{_GAP}u?tree[\s*]+({_QUOTED}|[^\s=\[]+){_GAP}=", re.IGNORECASE)
_LEAF = re.compile(r"(?<=[(,])\s*([^\s(),:;\[]+)")
_PLACEHOLDER = "\0"
_REMEDY = "Correct the Newick text, or export the tree again"


@dataclass(frozen=True)
class Tree:
    """Nodes in the order in which their text ends: children first, and the root last.

    A name is `""` and a length NaN where the text has none; an inner node's name is often its
    support. Underscores stay underscores. `rooted` is what an `[&R]` or `[&U]` mark says.
    """

    names: list[str]
    lengths: list[float]
    children: list[tuple[int, ...]]
    rooted: bool | None = None

    @property
    def leaves(self) -> list[int]:
        return [node for node, below in enumerate(self.children) if not below]

    @property
    def leaf_names(self) -> list[str]:
        return [self.names[leaf] for leaf in self.leaves]

    @property
    def parents(self) -> list[int]:
        """Each node's parent, and -1 for the root."""
        parents = [-1] * len(self.children)
        for node, below in enumerate(self.children):
            for child in below:
                parents[child] = node
        return parents


def read_newick(path: AnyPath) -> Tree:
    """The one tree in a Newick or NEXUS file."""
    text = read_text(path)
    trees = [tree[1:] for tree in nexus_trees(text)] if is_nexus(text) else split_trees(text)
    if len(trees) != 1:
        problem = f"one tree is needed, and the file holds {len(trees):,}"
        raise InputError(problem, "Check that it is the right file", path=path)
    line, text = trees[0]
    return parse_newick(text, path=path, line=line)


def split_trees(text: str) -> list[tuple[int, str]]:
    """The text of each tree, with the line where it starts. `#` lines are comments.

    Trees end at semicolons; in a text without any, each line that closes its brackets is a tree.
    """
    text = re.sub(r"(?m)^#.*", "", text) if "#" in text else text
    if any(mark in text for mark in "'\"["):
        ends = [found.end() for found in _TREE_END.finditer(text) if found[1]]
    else:
        ends = [found.end() for found in re.finditer(";", text)]
    trees, line = [], 1
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        part = text[start:end]
        rows = [(line + at, row.strip()) for at, row in enumerate(part.split("\n")) if row.strip()]
        if all("(" in row and row.count("(") == row.count(")") for _, row in rows):
            trees += rows
        elif part.strip() != ";":
            trees.append((rows[0][0], part.strip()))
        line += part.count("\n")
    return trees


def is_nexus(text: str) -> bool:
    return text[:100].lstrip().upper().startswith("#NEXUS")


def nexus_trees(text: str) -> list[tuple[str, int, str]]:
    """The name, line and Newick text of each tree in a NEXUS file, with its labels translated."""
    labels: dict[str, str] = {}
    trees, line, start = [], 1, 0
    for end in (found.end() for found in _TREE_END.finditer(text) if found[1]):
        command = text[start:end]
        if found := _NEXUS_TREE.match(command):
            newick = _LEAF.sub(lambda leaf: labels.get(leaf[1], leaf[0]), command[found.end() :])
            at = line + command.count("\n", 0, found.start(1))
            trees.append((found[1].strip("'\""), at, newick))
        elif found := re.match(rf"{_GAP}translate\s", command, re.IGNORECASE):
            labels.update(re.findall(rf"([^\s,]+)\s+({_QUOTED}|[^\s,;]+)", command[found.end() :]))
        line, start = line + command.count("\n"), end
    return trees


def parse_newick(text: str, *, path: AnyPath | None = None, line: int | None = None) -> Tree:
    """Parse one tree. `path` and `line` go into the message if it is malformed."""
    try:
        return _parse(text)
    except ValueError as error:
        remedy = SAVE_AS_UTF8 if UNREADABLE in str(error) else _REMEDY
        raise InputError(f"the tree is malformed: {error}", remedy, path=path, line=line) from None


def format_newick(tree: Tree) -> str:
    pieces: list[str] = []
    waiting: list[int | str] = [";", len(tree.names) - 1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        name, length = tree.names[node], tree.lengths[node]
        if re.search(r"""[\s(),:;\[\]'"]""", name):
            name = "'" + name.replace("'", "''") + "'"
        waiting.append(name if math.isnan(length) else f"{name}:{length:.10g}")
        for at, child in enumerate(reversed(tree.children[node])):
            waiting += ["," if at else ")", child]
        if tree.children[node]:
            pieces.append("(")
    return "".join(pieces)


def _parse(text: str) -> Tree:
    mark = re.match(r"\s*\[&([RU])\]", text, re.IGNORECASE)
    text, quoted = _without_quotes_and_comments(text)
    text = text.replace("\n", "").replace("\r", "").strip().rstrip("; ")
    if ";" in text:
        raise ValueError("more follows its semicolon, and one tree is needed")
    names: list[str] = []
    lengths: list[float] = []
    children: list[tuple[int, ...]] = []
    open_clades: list[list[int]] = []
    siblings: list[int] = []
    below: tuple[int, ...] = ()
    for node, (opening, name, length, closing) in enumerate(_NODE.findall(text)):
        name = name.strip()
        if "(" in name or (below and "(" in opening):
            raise ValueError(f"a comma is missing near {name[:40]!r}")
        if not (name or below):
            raise ValueError(f"a leaf has no name, after {names[-1]!r}" if names else "it is empty")
        for _ in range(opening.count("(")):
            open_clades.append(siblings)
            siblings = []
        try:
            lengths.append(float(length) if length else math.nan)
        except ValueError:
            raise ValueError(f"{length[:40]!r} is not a branch length") from None
        names.append(name)
        children.append(below)
        siblings.append(node)
        if not closing:
            break
        if not open_clades:
            raise ValueError("a bracket closes that was never opened, or a comma is outside all")
        if closing == ")":
            below, siblings = tuple(siblings), open_clades.pop()
        else:
            below = ()
    if open_clades:
        raise ValueError("a bracket is never closed")
    if quoted:
        labels = iter(quoted)
        names = [re.sub(_PLACEHOLDER, lambda _: next(labels), name) for name in names]
    if UNREADABLE in "".join(names):
        raise ValueError(f"{next(name for name in names if UNREADABLE in name)!r} is not UTF-8")
    return Tree(names, lengths, children, mark[1] in "Rr" if mark else None)


def _without_quotes_and_comments(text: str) -> tuple[str, list[str]]:
    """The text with a placeholder for each quoted label, and those labels."""
    if _PLACEHOLDER in text:
        raise ValueError("it is not text")
    quoted: list[str] = []

    def replacement(found: re.Match[str]) -> str:
        if found[0].startswith("["):
            return ""
        quoted.append(found[0][1:-1].replace("''", "'"))
        return _PLACEHOLDER

    if any(mark in text for mark in "'\"["):
        text = _QUOTED_OR_COMMENT.sub(replacement, text)
        if re.search(r"""\[|[(,]\s*['"]""", text):
            raise ValueError("a quotation mark or a [comment] is never closed")
    return text, quoted
