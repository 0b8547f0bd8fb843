"""A small assembly, laid out as each provider delivers it."""

import json
import random
from types import SimpleNamespace

from Bio.Seq import Seq

from genefate.formats.genetic_code import CODONS

SENSE = [codon for codon in CODONS if codon not in ("TAA", "TAG", "TGA")]


def assembly(seed):
    """Genes of two exons on alternating strands, with the intron inside a codon."""
    rng, dna, genes = random.Random(seed), "", []
    for number in range(60):
        coding = "ATG" + "".join(rng.choices(SENSE, k=rng.randint(100, 200))) + "TAA"
        dna += "".join(rng.choices("ACGT", k=1700))
        unspliced, strand = f"{coding[:100]}GT{'C' * 56}AG{coding[100:]}", "+-"[number % 2]
        start, end = len(dna) + 1, len(dna) + len(unspliced)
        dna += unspliced if strand == "+" else str(Seq(unspliced).reverse_complement())
        exons = [(start, start + 99, 0), (start + 160, end, 2)]
        if strand == "-":
            exons = [(end - 99, end, 0), (start, end - 160, 2)]
        protein = str(Seq(coding).translate(to_stop=True))
        facts = {"coding": coding, "protein": protein, "strand": strand, "exons": exons}
        genes.append(SimpleNamespace(name=f"Ex1g{number:04}0", start=start, end=end, **facts))
    return SimpleNamespace(dna=dna + "ACGT" * 50, genes=genes)


def row(gene, kind, start, end, phase, attributes):
    return f"1\t.\t{kind}\t{start}\t{end}\t.\t{gene.strand}\t{phase}\t{attributes}\n"


def gff3(assembly, gene="ID={0}", mrna="ID={0}.1;Parent={0}", cds="Parent={0}.1"):
    text = "##gff-version 3\n"
    for at, one in enumerate(assembly.genes):
        for kind, attributes in (("gene", gene), ("mRNA", mrna)):
            text += row(one, kind, one.start, one.end, ".", attributes.format(one.name, at))
        text += "".join(row(one, "CDS", *exon, cds.format(one.name, at)) for exon in one.exons)
    return text


def gtf(assembly):
    text = ""
    for gene in assembly.genes:
        first, (start, end, phase) = gene.exons
        last = (start, end - 3, phase) if gene.strand == "+" else (start + 3, end, phase)
        names = f'gene_id "{gene.name}"; transcript_id "{gene.name}.1";'
        text += row(gene, "CDS", *first, names) + row(gene, "CDS", *last, names)
    return text


def fasta(assembly, header, kind):
    genes = enumerate(assembly.genes)
    return "".join(f">{header.format(one.name, at)}\n{getattr(one, kind)}\n" for at, one in genes)


def ensembl(assembly):
    stem, dna = "Exempla_prima.Ex1.0", f">1 dna:chromosome chromosome:Ex1.0:1 REF\n{assembly.dna}\n"
    genes = gff3(
        assembly,
        "ID=gene:{0};biotype=protein_coding;gene_id={0}",
        "ID=transcript:T{1}x;Parent=gene:{0};transcript_id=T{1}x",
        "ID=CDS:P{1}x;Parent=transcript:T{1}x;protein_id=P{1}x",
    )
    kinds = ["dna.toplevel", "dna_sm.toplevel", "dna_rm.toplevel", "dna.chromosome.1"]
    return {
        **{f"dna/{stem}.{kind}.fa.gz": dna for kind in kinds},
        **{f"gff3/{stem}.58{part}.gff3.gz": genes for part in ("", ".chr", ".chromosome.1")},
        f"gff3/{stem}.58.abinitio.gff3.gz": gff3(assembly, "ID=guess{1}"),
        f"gtf/{stem}.58.gtf.gz": gtf(assembly),
        f"pep/{stem}.pep.all.fa.gz": fasta(assembly, "P{1}x.2 pep gene:{0}.3", "protein"),
        f"pep/{stem}.pep.abinitio.fa.gz": fasta(assembly, "GENSCAN{1}", "protein"),
        f"cds/{stem}.cds.all.fa.gz": fasta(assembly, "T{1}x.2 cds gene:{0}.3", "coding"),
        f"cdna/{stem}.cdna.all.fa.gz": fasta(assembly, "T{1}x.2 cdna gene:{0}.3", "coding"),
        "pep/CHECKSUMS": "1 2 x\n",
    }


def ncbi(assembly):
    data, dna = "ncbi_dataset/data", f">1 Exempla prima chromosome 1\n{assembly.dna}\n"
    own = f"{data}/GCF_000000001.2"
    coding = "lcl|1_cds_XP_{1}.1_{1} [locus_tag={0}] [protein_id=XP_{1}.1] [gbkey=CDS]"
    report = {"organism": {"organismName": "Exempla prima"}}
    return {
        "README.md": "# NCBI Datasets\n",
        f"{data}/assembly_data_report.jsonl": json.dumps(report) + "\n",
        f"{data}/dataset_catalog.json": "{}",
        f"{data}/GCA_000000001.1/GCA_000000001.1_Ex1_genomic.fna": dna,
        f"{data}/GCA_000000001.1/protein.faa": fasta(assembly, "KAB{1}.1 protein", "protein"),
        f"{own}/GCF_000000001.2_Ex1_genomic.fna": dna,
        f"{own}/genomic.gff": gff3(
            assembly,
            "ID=gene-{0};gene_biotype=protein_coding;locus_tag={0}",
            "ID=rna-XM_{1}.1;Parent=gene-{0}",
            "ID=cds-XP_{1}.1;Parent=rna-XM_{1}.1;protein_id=XP_{1}.1",
        ),
        f"{own}/genomic.gtf": gtf(assembly),
        f"{own}/protein.faa": fasta(assembly, "XP_{1}.1 protein [Exempla prima]", "protein"),
        f"{own}/cds_from_genomic.fna": fasta(assembly, coding, "coding"),
        f"{own}/rna.fna": fasta(assembly, "XM_{1}.1 mRNA", "coding"),
    }


def phytozome(assembly):
    stem, header = "annotation/Pexempla_512_v1.1", "{0}.1{end} pacid={1} locus={0} ID={0}.1.v1.1"
    genes = gff3(
        assembly,
        "ID={0}.v1.1;Name={0}",
        "ID={0}.1.v1.1;Name={0}.1;pacid={1};longest=1;Parent={0}.v1.1",
        "ID={0}.1.v1.1.CDS;Parent={0}.1.v1.1;pacid={1}",
    )
    summary = "#pacId\tlocusName\ttranscriptName\tpeptideName\tPfam\tPanther\tKOG\tec\tKO\tGO\n"
    for at, gene in enumerate(assembly.genes):
        terms = "PF00067 PF00201\tPTHR1\t\t\t\tGO:0005506" if at % 3 == 0 else "\t" * 5
        summary += f"{at}\t{gene.name}\t{gene.name}.1\t{gene.name}.1.p\t{terms}\n"
    files = {
        f"{stem}.{kind}{only}.fa.gz": fasta(assembly, header.replace("{end}", end), field)
        for kind, end, field in [
            ("protein", ".p", "protein"),
            ("cds", "", "coding"),
            ("transcript", "", "coding"),
        ]
        for only in ("", "_primaryTranscriptOnly")
    }
    for mask in ("", ".softmasked", ".hardmasked"):
        files[f"assembly/Pexempla_512_v1.0{mask}.fa.gz"] = f">1\n{assembly.dna}\n"
    return files | {
        f"{stem}.gene.gff3.gz": genes,
        f"{stem}.gene_exons.gff3.gz": genes,
        f"{stem}.annotation_info.txt": summary,
        f"{stem}.defline.txt": "Ex1g00000.1\tpdef\tkinase\n",
    }
