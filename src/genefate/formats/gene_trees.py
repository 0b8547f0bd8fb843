"""Gene trees as users have them: a table, a list, a folder, or OrthoFinder's results."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from genefate.formats.newick import Tree, is_nexus, nexus_trees, parse_newick, split_trees
from genefate.formats.table import name_key
from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.formats.text import open_text, plain_name, read_text
from genefate.run.errors import AnyPath, InputError, some

FAMILY_COLUMNS = ("family", "gene_family", "family_id", "orthogroup", "name", "id")
_TREE_COLUMNS = ("newick", "tree", "gene_tree")
_TREE_SUFFIXES = {".nwk", ".newick", ".nw", ".nhx", ".tree", ".tre", ".treefile", ".besttree"}
_TREE_SUFFIXES |= {".nex", ".nexus"}
# IQ-TREE and RAxML-NG leave these drafts and replicates beside the tree itself.
_DRAFT_SUFFIXES = {".bionj", ".parstree", ".contree", ".ufboot", ".boottrees", ".starttree"}
_DRAFT_SUFFIXES |= {".mltrees", ".bootstraps", ".support", ".besttreecollapsed"}
_NAMED_TREE = re.compile(r'\s*"?([^\t(\[]+?)"?(?:\s*\t|[\s:,;=]+(?="?[(\[]))\s*"?(.*)')


@dataclass(frozen=True)
class TreeText:
    """A family's tree, unparsed so that one bad tree does not stop the others."""

    family: str
    text: str
    path: Path
    line: int | None

    def parse(self) -> Tree:
        return parse_newick(self.text)


def orthofinder_results(path: AnyPath) -> Path | None:
    """The OrthoFinder results folder that `path` is, or alone holds."""
    folders = [Path(path), *Path(path).glob("Results_*"), *Path(path).glob("OrthoFinder/Results_*")]
    found = [folder for folder in folders if (folder / "Species_Tree").is_dir()]
    if len(found) > 1:
        problem = f"this holds several OrthoFinder runs: {some(sorted(one.name for one in found))}"
        raise InputError(problem, "Give the folder of one", path=path)
    return found[0] if found else None


def species_tree_file(path: AnyPath) -> Path:
    results = orthofinder_results(path)
    return results / "Species_Tree" / "SpeciesTree_rooted.txt" if results else Path(path)


def read_gene_trees(path: AnyPath, *, species_tree: Path | None = None) -> list[TreeText]:
    """Every family's tree. In a folder, the `species_tree` file is passed over."""
    path = Path(path)
    if results := orthofinder_results(path):
        folders = [results / "Resolved_Gene_Trees", results / "Gene_Trees"]
        path = next((folder for folder in folders if any(folder.glob("*.txt"))), path)
    if (combined := path / f"{path.name}.txt").is_file() and path.name.endswith("Gene_Trees"):
        path = combined  # OrthoFinder 3 writes all trees to one file
    trees = _from_folder(path, species_tree) if path.is_dir() else _from_file(path)
    if not trees:
        remedy = "Give Newick trees: a folder of files, one a line, or a table of family and newick"
        raise InputError("there are no gene trees here", remedy, path=path)
    counts = Counter(tree.family for tree in trees)
    if repeated := [family for family, count in counts.items() if count > 1]:
        second = [tree for tree in trees if tree.family == repeated[0]][1]
        problem = f"more than one tree is named {some(repeated)}"
        raise InputError(problem, "Give each family one tree", path=second.path, line=second.line)
    return trees


def _from_folder(folder: Path, species_tree: Path | None) -> list[TreeText]:
    trees = []
    for path in sorted(folder.iterdir()):
        if not _is_tree_file(path) or (species_tree and path.samefile(species_tree)):
            continue
        name = plain_name(path)
        family = re.sub(r"(?<=\d)_tree$|\.raxml$", "", name.stem)
        if name.stem == "RAxML_bestTree":
            family = name.suffix[1:]
        text = read_text(path)
        if is_nexus(text):
            text = "".join(newick for _, _, newick in nexus_trees(text))
        trees.append(TreeText(family, text, path, None))
    return trees


def _is_tree_file(path: Path) -> bool:
    suffix = plain_name(path).suffix.lower()
    if path.name.startswith(".") or suffix in _DRAFT_SUFFIXES or not path.is_file():
        return False
    if suffix in _TREE_SUFFIXES:
        return True
    try:
        with open_text(path) as file:
            return file.read(100).lstrip().startswith(("(", "[&"))
    except InputError:
        return False  # a figure or an archive


def _from_file(path: Path) -> list[TreeText]:
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        return _from_table(path)
    text = read_text(path)
    if is_nexus(text):
        return [TreeText(name, newick, path, line) for name, line, newick in nexus_trees(text)]
    lines = list(enumerate(text.split("\n"), 1))
    for at, line in lines[:30]:
        columns = [] if "(" in line else _column_names(line)
        if trees := [n for n, name in enumerate(columns) if name in map(name_key, _TREE_COLUMNS)]:
            # A tree's own commas need no quotes if it is the last of two columns.
            if (len(columns), trees[-1]) != (2, 1):
                return _from_table(path)
            lines = lines[at:]
            break
    else:
        # Titles and headings above the first tree have neither its brackets nor its semicolon.
        lines = list(dropwhile(lambda row: not re.search(r"^[^#]*([(\[]|\w;\s*$)", row[1]), lines))
    lines = [(at, line) for at, line in lines if line.strip(' \t,;"') and line[0] != "#"]
    first = next((line for _, line in lines if "(" in line), None)
    if first is None:
        return []
    if _NAMED_TREE.match(first):
        named = ((at, line, _NAMED_TREE.match(line)) for at, line in lines)
        return [
            TreeText(found[1], found[2].rstrip('"\t,; '), path, at)
            if found
            else TreeText(f"line {at}", line, path, at)
            for at, line, found in named
        ]
    # Where lines are trees, one that lost its semicolon must not swallow the next.
    whole_lines = sum(line.count(";") == 1 and line.lstrip()[0] in "([" for _, line in lines)
    if 2 * whole_lines <= len(lines) or text.count(";") > len(lines):
        lines = split_trees(text)
    return [TreeText(f"tree{n}", newick, path, at) for n, (at, newick) in enumerate(lines, 1)]


def _column_names(line: str) -> list[str]:
    separators = r"[\t,;]" if re.search(r"[\t,;]", line) else " "
    names = [name_key(cell) for cell in re.split(separators, line.rstrip("\t,; "))]
    # A title such as "One tree a line" is not a header.
    return [] if separators == " " and len(names) > 2 else names


def _from_table(path: Path) -> list[TreeText]:
    table = read_table(path, expected=[*FAMILY_COLUMNS, *_TREE_COLUMNS])
    trees = table.require(*_TREE_COLUMNS) if table.has_header else len(table.names) - 1
    names = table.find(*FAMILY_COLUMNS)
    if names is None and len(table.names) > 1:
        names = int(trees == 0)
    families = [""] * len(table) if names is None else table.text(names).to_list()
    rows = zip(families, table.text(trees), table.lines.tolist(), strict=True)
    return [
        TreeText(family or f"tree{number}", text, path, line)
        for number, (family, text, line) in enumerate(rows, 1)
        if family or text
    ]
