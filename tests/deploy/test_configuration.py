"""What can be checked of the deployment's files without starting anything."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from genewire.index.database import open_index
from genewire.settings import Settings
from genewire_services.monitoring.overview import Overview
from tests.support.programs import CHECKOUT, program
from tests.support.serving import serving

DEPLOY = CHECKOUT / "deploy"
SCRAPED = ["feed", "parse", "tag", "score", "train", "monitor"]
ONE_OFF = {"passwords", "migrate"}


def succeeds(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def manifests():
    return succeeds(program("kustomize"), "build", DEPLOY)


def test_compose_starts_every_service_with_no_setting(services):
    assert set(services) == {*SCRAPED, *ONE_OFF, "redis", "postgres", "web", "prometheus", "alertmanager", "grafana"}


def test_every_service_is_watched_restarted_and_has_bounded_logs(services):
    for name, service in services.items():
        assert {"max-size", "max-file"} <= set(service["logging"]["options"]), name
        if name not in ONE_OFF:
            assert service["healthcheck"]["test"], name
            assert service["restart"] == "unless-stopped", name


def test_only_the_pages_are_published_and_on_loopback(services):
    published = {(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])}
    assert published == {("web", "127.0.0.1"), ("grafana", "127.0.0.1")}


def test_no_password_is_written_down(services):
    for service in services.values():
        for name, value in service.get("environment", {}).items():
            assert "PASSWORD" not in name or value.startswith("/passwords/")
            assert not re.search(r"://[^/]*:[^/]*@", value)


def test_what_is_mounted_from_the_checkout_exists(services):
    mounts = [mount for service in services.values() for mount in service["volumes"] if mount["type"] == "bind"]
    assert mounts
    assert all(Path(mount["source"]).exists() for mount in mounts)


def test_what_is_mounted_from_the_checkout_is_readable_under_selinux(services):
    mounts = [mount for service in services.values() for mount in service["volumes"] if mount["type"] == "bind"]
    assert {mount["bind"].get("selinux") for mount in mounts} == {"z"}


def test_grafana_has_the_fixes_that_anonymous_access_needs(services):
    version = services["grafana"]["image"].rpartition(":")[2]
    assert tuple(map(int, version.split("."))) >= (11, 6, 14)


def test_feed_links_are_https_behind_a_proxy_on_another_address(services, manifests, tmp_path, monkeypatch):
    trusted = services["web"]["environment"]["FORWARDED_ALLOW_IPS"]
    assert f"FORWARDED_ALLOW_IPS: {trusted}\n" in manifests
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", trusted)
    headers = {"Host": "genes.example.org", "X-Forwarded-Proto": "https"}
    with (
        serving(tmp_path, CHECKOUT / "examples/sample.xml") as client,
        httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), base_url=client.base_url) as proxy,
    ):
        feed = proxy.get("/feed.atom?genes=BRCA1", headers=headers).text
    assert set(re.findall(r"(\w+)://genes\.example\.org", feed)) == {"https"}


def test_prometheus_looks_up_every_replica_of_every_service(services):
    succeeds(program("promtool"), "check", "config", DEPLOY / "prometheus/prometheus.yml")
    [job] = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    [lookup] = job["dns_sd_configs"]
    assert (lookup["names"], lookup["type"]) == (SCRAPED, "A")
    for name in SCRAPED:
        assert services[name]["environment"]["GENEWIRE_METRICS"] == f"0.0.0.0:{lookup['port']}"
        assert not {"container_name", "ports"} & set(services[name]), "these would stop --scale"


@pytest.mark.server
def test_each_alert_fires_and_has_a_remedy():
    cases = Path(__file__).with_name("alerts.test.yml")
    succeeds(program("promtool"), "test", "rules", cases)
    [group] = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    checks = [check for case in yaml.safe_load(cases.read_text())["tests"] for check in case["alert_rule_test"]]
    alerts = {rule["alert"] for rule in group["rules"]}
    assert {check["alertname"] for check in checks if "exp_alerts" in check} == alerts
    assert alerts <= set(re.findall(r"^\| `(\w+)`", (CHECKOUT / "docs/operations.md").read_text(), re.MULTILINE))


def test_the_committed_dashboard_is_what_the_sdk_builds():
    builder = runpy.run_path(DEPLOY / "grafana/dashboard.py")
    assert builder["TARGET"].read_text() == builder["render"](), "run deploy/grafana/dashboard.py"
    [source] = yaml.safe_load((DEPLOY / "grafana/provisioning/datasources/prometheus.yml").read_text())["datasources"]
    assert source["uid"] == builder["PROMETHEUS"].uid


def test_the_manifests_pass_strict_validation(manifests, tmp_path):
    (tmp_path / "all.yaml").write_text(manifests)
    report = succeeds(Path(sys.executable).with_name("kubernetes-validate"), "--strict", tmp_path / "all.yaml")
    assert report.count("passed") == len(list(yaml.safe_load_all(manifests)))


def test_kubernetes_runs_what_compose_runs(manifests, services):
    resources = list(yaml.safe_load_all(manifests))
    pods = {r["metadata"]["name"]: r["spec"]["template"]["spec"] for r in resources if "template" in r.get("spec", {})}
    assert set(pods) == set(services) - ONE_OFF
    for name, pod in pods.items():
        [container] = pod["containers"]
        assert container["readinessProbe"]
        assert set(container["resources"]["requests"]) == {"cpu", "memory"}
        if services[name]["image"] != "genewire":
            assert container["image"] == services[name]["image"]
            continue
        assert container["args"] == services[name]["command"]
        assert pod["terminationGracePeriodSeconds"] >= 60
        settings = {variable["name"]: variable.get("value") for variable in container["env"]}
        assert settings["GENEWIRE_DB"] == services[name]["environment"]["GENEWIRE_DB"]
    headless = {r["metadata"]["name"] for r in resources if r["kind"] == "Service" and r["spec"].get("clusterIP")}
    assert headless == set(SCRAPED)


def test_each_stage_is_scaled_by_its_own_backlog(manifests, tmp_path):
    resources = {(r["kind"], r["metadata"]["name"]): r for r in yaml.safe_load_all(manifests)}
    scalers = list(yaml.safe_load_all((DEPLOY / "kubernetes/autoscaling.yaml").read_text()))
    waiting = {"parse": 1300, "tag": 40, "score": 0}
    assert [scaler["spec"]["scaleTargetRef"]["name"] for scaler in scalers] == list(waiting)
    settings = Settings(tmp_path)
    metrics = Overview(settings, open_index(settings, create=True)).collect()
    monitored = {(sample.name, sample.labels.get("stage")) for metric in metrics for sample in metric.samples}
    series, checks = [], []
    for scaler, (stage, jobs) in zip(scalers, waiting.items(), strict=True):
        namespace = scaler["metadata"]["namespace"]
        assert resources["Deployment", stage]["metadata"]["namespace"] == namespace
        assert "replicas" not in resources["Deployment", stage]["spec"], "each `kubectl apply` would undo the scaling"
        assert scaler["spec"]["minReplicaCount"] == 1, "only workers send the jobs that are due"
        [trigger] = scaler["spec"]["triggers"]
        assert all(isinstance(value, str) for value in trigger["metadata"].values())
        [port] = resources["Service", "prometheus"]["spec"]["ports"]
        assert trigger["metadata"]["serverAddress"] == f"http://prometheus.{namespace}.svc:{port['port']}"
        for name, value in (("genewire_queue_depth", jobs), ("genewire_tasks_running", 2)):
            assert (name, stage) in monitored
            series += [{"series": f'{name}{{stage="{stage}",instance="{n}"}}', "values": f"{value}x9"} for n in (1, 2)]
        one_number = [{"labels": "{}", "value": jobs + 2}]
        checks.append({"expr": trigger["metadata"]["query"], "eval_time": "2m", "exp_samples": one_number})
    cases = {"tests": [{"interval": "15s", "input_series": series, "promql_expr_test": checks}]}
    (tmp_path / "cases.yml").write_text(yaml.safe_dump(cases))
    succeeds(program("promtool"), "test", "rules", tmp_path / "cases.yml")
