import genefate


def test_the_demo_finds_its_planted_signals_and_says_that_they_are_simulated(command, tmp_path):
    folder = tmp_path / "demo"
    run = command("demo", "-o", folder)
    assert run.exit_code == 0
    for study in ("redundancy", "essentiality", "metabolism"):
        results = genefate.Results.open(folder / study)
        assert results.summary["metrics"]["auroc"] > 0.7
        assert "This genome is simulated" in results.report.read_text()
    best = genefate.Results.open(folder / "coevolution").table("pairs").row(0, named=True)
    assert best["family_a"].split("_")[0] == best["family_b"].split("_")[0]
    suggested = run.stdout.splitlines()[-1].removeprefix("Next: genefate ").split(maxsplit=2)
    answer = command(*suggested).stdout
    assert all(heading in answer for heading in ("Paralogs", "Essentiality"))
