import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from genewire.evaluation.measures import Curve, Point, calibration, expected_calibration_error
from genewire.formats.corpora import read_corpus
from genewire_services.cli.main import main
from tests.support.programs import program

TEXT = "1|t|TP53 and Ras\n1|a|Mouse Trp53 binds <b>MDM2</b>.\n"
GOLD = TEXT + "1\t0\t4\tTP53\tGene\t7157\n1\t9\t12\tRas\tFamilyName\n1\t19\t24\tTrp53\tGene\t22059(Tax:10090)\n"
GOLD += "1\t34\t38\tMDM2\tGene\t4193\n\n2|t|BRCA1\n2|a|\n2\t0\t5\tBRCA1\tGene\t672\n"
PREDICTED = TEXT + "1\t0\t4\tTP53\tGene\t7157\n1\t9\t12\tRas\tFamilyName\n1\t13\t24\tMouse Trp53\tGene\t7157;22059\n"
PREDICTED += "1\t34\t38\tMDM2\tGene\t17246\n\n3|t|EGFR\n3|a|\n3\t0\t4\tEGFR\tGene\t1956\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "predicted").write_text(PREDICTED)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        if status:
            return result.stderr
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


@pytest.fixture
def reference(data):
    def score(*arguments):
        return json.loads(subprocess.check_output([sys.executable, data.parent / "tools" / "score", *arguments]))

    return score


def first_articles(path, count, target):
    target.write_text("\n\n".join(path.read_text().split("\n\n")[:count]) + "\n")
    return target


def test_a_small_example_worked_by_hand(run):
    figures = run("evaluate", "gold", "--predictions", "predicted", "--json", "--errors")
    assert figures["span"] == figures["pair"] == {"precision": 0.6667, "recall": 0.5, "f1": 0.5714}
    assert (figures["articles"], figures["articles_absent"], figures["articles_wrong"]) == (2, 1, 2)
    counts = {
        name: [row["pair"][key] for key in ("hits", "false", "missed")] for name, row in figures["species"].items()
    }
    assert counts == {"human": [1, 0, 2], "mouse": [1, 1, 0]}
    assert [
        (error["kind"], error["item"], error["text"]) for error in figures["errors"] if error["article"] == "1"
    ] == [
        ("missed", "4193 MDM2 (human)", "MDM2"),
        ("false", "17246 Mdm2 (mouse)", "MDM2"),
        ("missed", "19-24", "Trp53"),
        ("false", "13-24", "Mouse Trp53"),
    ]
    assert "2\tspan\tmissed\t0-5\tBRCA1\tBRCA1\n" in run("evaluate", "gold", "--predictions", "predicted", "--errors")


@pytest.mark.parametrize("corpus", ["nlm-gene", "gnormplus", "biored-dev"])
def test_the_models_figures_are_the_reference_scorers(run, reference, data, tmp_path, corpus):
    gold = first_articles(data / f"gold/train/{corpus}.pubtator", 90, tmp_path / "some.pubtator")
    (tmp_path / "tagged").write_text(run("tag", gold, "--format", "pubtator"))
    expected = reference(gold, "tagged")
    assert expected["pair"]["f1"] > 0.5
    assert expected.items() <= run("evaluate", gold, "--json").items()
    assert expected.items() <= run("evaluate", gold, "--predictions", "tagged", "--json").items()


def test_a_gene_list_takes_its_text_from_another_file(run, reference, tmp_path):
    (tmp_path / "gold.genelist").write_text("1\t7157\tTP53\n1\t4193\tMDM2\n9\t672\tBRCA1\n")
    (tmp_path / "tagged").write_text(run("tag", "gold", "--format", "pubtator", "--species", "human"))
    figures = run("evaluate", "gold.genelist", "--text", "gold", "--species", "human", "--json")
    assert reference("gold.genelist", "tagged").items() <= figures.items()
    assert "span" not in figures
    assert "--text" in run("evaluate", "gold.genelist", status=2)


def test_gold_whose_offsets_miss_its_text_is_called_out(run, tmp_path):
    (tmp_path / "shifted").write_text(GOLD.replace("and Ras\n", "and Ras \n"))
    result = CliRunner().invoke(main, ["evaluate", "shifted", "--predictions", "predicted"])
    assert result.stderr.startswith("shifted: the offsets of 2 of 4 mentions miss their text, first at 19-24 of 1;")
    assert result.stderr.count("\n") == 1


def test_a_genelist_as_a_spreadsheet_saves_it(run, tmp_path):
    (tmp_path / "gold.genelist").write_text('\ufeff"PMID";"Gene"\r\n"1";"7157.0"\r\n;\r\n"3";"1956"\r\n')
    assert run("evaluate", "gold.genelist", "--predictions", "predicted", "--json")["pair"]["recall"] == 1


def test_bc2gm_is_scored_with_its_alternatives(run, reference, data, tmp_path):
    folder = data / "gold/bc2gm/train"
    gold, others = ((folder / name).read_text().splitlines() for name in ("GENE.eval", "ALTGENE.eval"))
    rows = [*gold[::2], *others[::3], "nowhere|1 2", gold[0].partition("|")[0] + "|0 9000"]
    for document in list(read_corpus(folder))[:500]:
        rows.append(f"{document.citation.pmid}|0 0")
    (tmp_path / "mine.eval").write_text("\n".join(rows))
    figures = run("evaluate", folder, "--predictions", "mine.eval", "--json")
    assert figures == reference(folder, "mine.eval")
    assert figures["official"]["f1"] > figures["span"]["f1"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["gold", "--predictions", "predicted", "--method", "crf"], 2, "scored as they are"),
        (["gold", "--also", "gold"], 2, "--folds"),
        (["gold", "--folds", "5"], 1, "too few for 5 folds"),
        (["gold", "--report", "nowhere/page.html"], 2, "no folder nowhere"),
        (["gold", "--model", "0123456789ab"], 1, "0123456789ab is not in"),
    ],
)
def test_what_cannot_be_done_is_refused(run, arguments, status, cause):
    assert cause in run("evaluate", *arguments, status=status)


def test_cross_validation_never_trains_on_the_article_that_it_tags(run, tmp_path):
    """Which words are genes is arbitrary, so only a CRF that saw an article, in either corpus, gets it right."""
    random = np.random.default_rng(0)
    with (tmp_path / "arbitrary").open("w") as file:
        for pmid in range(1, 25):
            words = ["".join(random.choice(list("bcdfghjklm"), 7)) for _ in range(2)]
            order = random.integers(0, 2, 40)
            print(f"{pmid}|t|{' , '.join(words[at] for at in order)}\n{pmid}|a|", file=file)
            for at in np.flatnonzero(order):
                print(pmid, at * 10, at * 10 + 7, words[1], "Gene", sep="\t", file=file)
    figures = run("evaluate", "arbitrary", "--also", "arbitrary", "--folds", 2, "--method", "crf", "--json")
    assert figures["articles"] == 24
    assert figures["span"]["f1"] < 0.8


def test_both_papers_measurements_run_on_real_abstracts(run, data, tmp_path):
    gold = first_articles(data / "gold/train/nlm-gene.pubtator", 24, tmp_path / "some.pubtator")
    overlap_ep, overlap_confidence, right_ep, right_confidence = run("reproduce", "leonard", gold, "--json")
    assert overlap_ep["precision_of_all"] == overlap_confidence["precision_of_all"] > right_ep["precision_of_all"]
    assert right_confidence["at_precision_88"]["recall"] > right_ep["at_precision_88"]["recall"]
    paper, ours = run("reproduce", "talreja", gold, "--folds", 2, "--json")
    assert ours["span"]["f1"] > paper["span"]["f1"]
    assert ours["at_precision_93"]["precision"] >= 0.93


def test_the_report_is_one_page_that_keeps_text_as_text(run, data, tmp_path):
    gold = first_articles(data / "gold/train/gnormplus.pubtator", 60, tmp_path / "some.pubtator")
    run("evaluate", gold, "--report", "model.html")
    run("evaluate", "gold", "--report", "tiny.html")
    run("evaluate", "gold", "--predictions", "predicted", "--report", "other.html")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program("chromium")) as browser:
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "model.html").as_uri())
        assert [chart.get_attribute("aria-label") for chart in page.locator("svg").all()] == [
            "EP of good and bad assignments",
            "Precision against recall",
            "Calibration",
            "Training articles per year",
            "Training articles per gene",
        ]
        assert page.locator("table", has_text="most-cited").locator("tr").count() == 21
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert len(requests) == 1
        page.goto((tmp_path / "other.html").as_uri())
        assert "<b>MDM2</b>" in page.locator("details").text_content()


def test_a_curve_keeps_ties_together_and_ranks_the_unscored_last():
    curve = Curve(np.array([0.9, 0.5, 0.5, np.nan, 0.2]), np.array([True, True, False, True, True]))
    assert curve.at_precision(1) == Point(0.9, 1, 0.25)
    assert curve.at_cutoff(0.4) == Point(0.4, 0.6667, 0.5)
    assert curve.at_precision(0.8) == Point(None, 0.8, 1)
    assert Curve(np.zeros(0), np.zeros(0, bool)).at_precision(0.5).recall == 0


def test_calibration_error_weighs_each_bin_by_its_size():
    bins = calibration(np.array([0.9, 1, 0.95, 0.2]), np.array([True, True, False, False]))
    assert expected_calibration_error(bins) == pytest.approx((3 * (0.95 - 2 / 3) + 0.2) / 4)
