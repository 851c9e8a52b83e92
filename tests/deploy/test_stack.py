"""The compose file's commands and the Dockerfile's package, from a loopback mirror through to the dashboard.

The tests share one stack, and the first counts on no other file having been loaded.
"""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from genewire.documents.concepts import GENE
from genewire.formats.inputs import read_citations
from genewire.models.model_store import ModelStore
from genewire.models.stages import annotate
from tests.deploy.image import Image
from tests.deploy.stack import Stack, compose_services
from tests.support.mirror import Mirror
from tests.support.programs import CHECKOUT, GENEWIRE, program
from tests.support.waiting import wait_for

NAME = "medline16n0902.xml.gz"


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.alerts += json.loads(self.rfile.read(int(self.headers["Content-Length"])))["alerts"]
        self.send_response(200)
        self.end_headers()


def kernels(image):
    return {path: path.stat().st_mtime_ns for path in Path(image.environment["GENEWIRE_CACHE"]).rglob("*.nbc")}


@pytest.fixture(scope="module")
def webhook():
    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.alerts = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def stack(tmp_path_factory, data, webhook):
    with Mirror(tmp_path_factory.mktemp("mirror")) as mirror:
        hook = f"http://127.0.0.1:{webhook.server_port}/alerts?token=a#b"
        services = compose_services(GENEWIRE_SOURCE=mirror.url, GENEWIRE_ALERT_WEBHOOK=hook)
        assert services["feed"]["environment"]["GENEWIRE_SOURCE"] == mirror.url
        mirror.publish(f"updatefiles/{NAME}", (data / "medline/updatefiles" / NAME).read_bytes())
        with Stack(Image(tmp_path_factory.mktemp("image")), services, replicas={"tag": 2}) as stack:
            stack.built_kernels = kernels(stack.image)
            stack.up()
            wait_for(lambda: stack.query("genewire_newest_file_info"), "the file to be searchable", timeout=300)
            stack.used_kernels = kernels(stack.image)
            yield stack


def value_becomes(stack, expression, expected):
    wait_for(lambda: [value for _, value in stack.query(expression)] == [expected], f"{expression} = {expected}", 60)


def test_the_counters_equal_the_real_numbers(stack, data, tmp_path):
    citations = list(read_citations(data / "medline/updatefiles" / NAME))
    annotations = annotate(ModelStore(tmp_path).current(), citations)
    assert len(citations) == 604
    for stage in ("parse", "tag", "score"):
        value_becomes(stack, f'sum(genewire_records_total{{stage="{stage}"}})', len(citations))
    value_becomes(stack, 'sum(genewire_mentions_total{stage="score"})', len(annotations.mentions))
    genes = annotations.of_types([GENE.code]).assignments
    value_becomes(stack, "sum(genewire_concept_assignments_total)", len(annotations.assignments))
    value_becomes(stack, "sum(genewire_assignments_total)", len(genes))
    value_becomes(stack, "genewire_index_assignments", len(genes))
    for score, bound in (("confidence", 0.5), ("ep", 0.01)):
        below = (genes[score] <= bound).sum()
        value_becomes(stack, f'sum(genewire_{score}_total{{le="{bound}"}})', below)
    value_becomes(stack, "genewire_feed_files_behind", 0)


def test_both_tag_replicas_are_scraped_and_serve_the_current_model(stack):
    value_becomes(stack, 'sum(up{service="tag"})', 2)
    value_becomes(stack, 'genewire_model_workers{stage="tag"} and on (model) genewire_model_info', 2)


def test_every_panel_has_data(stack):
    board = json.loads((CHECKOUT / "deploy/grafana/provisioning/dashboards/genewire.json").read_text())
    # A rate needs a change between two scrapes.
    wait_for(lambda: stack.query("min(count_over_time(up[5m])) > 2"), "a few scrapes")
    stack.genewire("submit", "--wait", str(CHECKOUT / "examples/sample.xml"))
    stack.genewire("curate", "accept", "99900001", "BRCA1")
    stack.genewire("learn")
    panels = [panel for panel in board["panels"] if panel["type"] != "row"]
    for panel in panels:
        [target] = panel["targets"]
        expression = f"({target['expr'].replace('$__rate_interval', '5m')}) >= 0"  # which NaN is not
        wait_for(lambda expression=expression: stack.query(expression), f"data in {panel['title']!r}", 30)
    assert len(panels) > 20


def test_the_web_page_finds_the_articles(stack):
    tsv = stack.genewire("export", "--format", "tsv").splitlines()
    row = dict(zip(tsv[0].split("\t"), tsv[1].split("\t"), strict=True))
    page = httpx.get(stack.local("http://127.0.0.1:8000") + f"/articles/{row['pmid']}", timeout=60)
    assert row["symbol"] in page.raise_for_status().text


def test_a_record_set_aside_reaches_the_webhook(stack, webhook, tmp_path):
    unusable = "<PubmedArticle><MedlineCitation><PMID>none</PMID></MedlineCitation></PubmedArticle>"
    sample = (CHECKOUT / "examples/sample.xml").read_text()
    (tmp_path / "mine.xml").write_text(sample.replace("</PubmedArticleSet>", unusable + "</PubmedArticleSet>"))
    stack.genewire("submit", "--wait", str(tmp_path / "mine.xml"))

    def apart_from_learning():
        return [alert for alert in webhook.alerts if alert["labels"]["alertname"] != "ModelChanged"]

    [alert] = wait_for(apart_from_learning, "an alert")
    assert (alert["labels"]["alertname"], alert["labels"]["stage"]) == ("RecordsSetAside", "parse")


def test_the_image_is_not_root_and_its_kernels_were_already_compiled(stack):
    assert stack.image.user not in ("root", "0")
    assert stack.built_kernels
    assert stack.used_kernels == stack.built_kernels
    where = ["python", "-c", "import genewire; print(genewire.__file__)"]
    found = subprocess.run(where, env=stack.environment("tag"), cwd=os.sep, capture_output=True, text=True).stdout
    assert found.startswith(str(stack.image.root))


def test_a_backup_restores(stack):
    environment = stack.environment("migrate") | {"PGPASSWORD": stack.postgres.password}
    tools = Path(program("initdb")).resolve().parent
    dump = [tools / "pg_dump", "--format", "custom", environment["GENEWIRE_DB"]]
    with stack.postgres.database() as restored:
        backup = subprocess.run(dump, env=environment, check=True, stdout=subprocess.PIPE).stdout
        subprocess.run([tools / "pg_restore", "--dbname", restored], input=backup, check=True)
        export = [GENEWIRE, "export", "--format", "tsv"]
        rows = subprocess.run(export, env=environment | {"GENEWIRE_DB": restored}, capture_output=True, text=True)
    assert rows.stdout == stack.genewire("export", "--format", "tsv")


def test_passwords_are_drawn_once_and_never_logged(stack):
    folder = Path(stack.local("/passwords"))
    passwords = {path.name: path.read_text().strip() for path in folder.iterdir()}
    assert len(set(passwords.values())) == 3
    subprocess.run(stack.command("passwords"), env=stack.environment("passwords"), check=True)
    assert {path.name: path.read_text().strip() for path in folder.iterdir()} == passwords
    logs = "".join(path.read_text() for path in stack.image.root.glob("*.log"))
    assert not [password for password in passwords.values() if password in logs]
