import numpy as np
import pytest

from genefate import InputError
from genefate.features.localisation import predicted_features, sequence_signals

PROTEINS = f">a\nMKR{'LIVA' * 6}{'DEKSQ' * 10}{'LIVF' * 6}DE\n>b\n{'EEDQSP' * 10}\n>c\nM\n"
OUTPUTS = [
    (
        "Protein_ID,Localizations,Signals,Cytoplasm,Nucleus\n"
        "a,Nucleus,Signal peptide|Transmembrane domain,0.1,0.75\n"
        "b,Cytoplasm,,0.9,0.25\n",
        {"nucleus by DeepLoc": [0.75, 0.25], "signal peptide by DeepLoc": [1, 0]},
    ),
    (
        "ID\tLocation\tMembrane\tNucleus\tCell_membrane\n"
        "a\tNucleus\t0.1\t0.5\t0.25\n"
        "b\tNucleus\t0.2\t1\t0\n",
        {"cell membrane by DeepLoc": [0.25, 0]},
    ),
    (
        "# k used for kNN is: 27\na extr 12, E.R. 3.5, cyto_nucl 3\nb nucl 20, cyto 7\n",
        {"endoplasmic reticulum by WoLF PSORT": [3.5, 0], "nucleus by WoLF PSORT": [0, 20]},
    ),
    ("a details nucl: 9, cyto: 3\nb details cyto: 14\n", {"cytosol by WoLF PSORT": [3, 14]}),
    (
        "a\tlen=103\tExpAA=44.5\tFirst60=22.1\tPredHel=2\tTopology=i4-26o78-100i\n"
        "b\tlen=60\tExpAA=0.00\tFirst60=0.00\tPredHel=0\tTopology=o\n",
        {"membrane helices by TMHMM": [2, 0], "residues in membrane helices by TMHMM": [44.5, 0]},
    ),
    (
        "# a Length: 103\n"
        "# a Number of predicted TMHs:  2\n"
        "a\tTMHMM2.0\tinside\t 1 3\n"
        "# b Length: 60\n"
        "# b Number of predicted TMHs:  0\n",
        {"membrane helices by TMHMM": [2, 0]},
    ),
    (
        "# SignalP-6.0\tOrganism: Eukarya\n"
        "# ID\tPrediction\tOTHER\tSP(Sec/SPI)\tCS Position\n"
        "a some protein\tSP\t0.25\t0.75\tCS pos: 22-23. Pr: 0.95\n"
        "b\tOTHER\t1\t0\t\n",
        {"signal peptide score by SignalP": [0.75, 0], "signal peptide by SignalP": [1, 0]},
    ),
    (
        "# SignalP-5.0\tOrganism: euk\n"
        "# ID\tPrediction\tSP(Sec/SPI)\tOTHER\tCS Position\n"
        "a\tSP(Sec/SPI)\t0.75\t0.25\tCS pos: 22-23\n"
        "b\tOTHER\t0\t1\t\n",
        {"signal peptide score by SignalP": [0.75, 0]},
    ),
    (
        "# SignalP-4.1 euk predictions\n"
        "# name Cmax pos Ymax pos Smax pos Smean D ? Dmaxcut Networks-used\n"
        "a 0.6 21 0.7 21 0.9 5 0.8 0.75 Y 0.45 SignalP-noTM\n"
        "b 0.1 9 0.1 9 0.1 1 0.1 0.125 N 0.45 SignalP-noTM\n",
        {"signal peptide score by SignalP": [0.75, 0.125], "signal peptide by SignalP": [1, 0]},
    ),
    (
        "> a_COILS 1-2, 7-8\n"
        "MKrliVAA\n"
        "> a_HOTLOOPS \n"
        "mkrlivaa\n"
        "> b_COILS 1-4\n"
        "EEDQ\n"
        "> b_HOTLOOPS 2-2\n"
        "eEdq\n",
        {"share in coils by DisEMBL": [0.5, 1], "segments of hot loops by DisEMBL": [0, 1]},
    ),
]


@pytest.fixture
def described(genome_of):
    def describe(kind, output=OUTPUTS[0][0]):
        genome = genome_of(
            'proteins = "p.fa"\nprotein_predictions = "out.txt"', p_fa=PROTEINS, out_txt=output
        )
        return {item.feature.name: item.values for item in kind(genome, 1)}

    return describe


@pytest.mark.parametrize(("output", "expected"), OUTPUTS)
def test_each_predictor_is_recognised_and_unlisted_genes_stay_unknown(described, output, expected):
    found = described(predicted_features, output)
    for name, values in expected.items():
        np.testing.assert_equal(found[name], [*values, np.nan])


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("gene\tvalue\na\t1\n", "known predictor"),
        (OUTPUTS[6][0] + "c\tOTH", "line 5"),
        (OUTPUTS[4][0] + "c\tlen=1\tExp", "line 3"),
    ],
)
def test_unknown_or_truncated_output_is_refused(described, output, message):
    with pytest.raises(InputError, match=message):
        described(predicted_features, output)


def test_stand_ins_tell_a_membrane_protein_from_an_unfolded_one(described):
    found = described(sequence_signals)
    assert found["hydrophobic segments"].tolist() == [2, 0, 1]
    assert found["share of the protein that looks unfolded"][1] == 1
    assert (
        found["hydrophobic core near the start"][0]
        > 3
        > 0
        > found["hydrophobic core near the start"][1]
    )
