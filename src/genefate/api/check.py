"""`genefate check`."""

from genefate.genome.check import Check, check
from genefate.genome.genome import Genome
from genefate.run.errors import AnyPath


def check_genome(manifest: AnyPath) -> Check:
    """Read every file of a manifest, and count the ids that match a gene and those that do not."""
    return check(Genome.open(manifest))
