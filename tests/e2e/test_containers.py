"""What can be held of docker/ with no engine or cluster: that it agrees with Kiln's programs."""

import json
import os
import re
import subprocess

import yaml
from harness import BIN, MODELS, ROOT, http_get, kiln

DOCKER = ROOT / "docker"


def test_every_flag_variable_path_and_metric_that_the_examples_use_exists(serve):
    helps = {"kiln-daemon": kiln("serve", "--help").stdout, "kiln-worker": kiln("worker", "--help").stdout}
    uses = [(f"kiln-{target}", json.loads(line)) for target, line in
            re.findall(r"runtime AS (\w+).*?ENTRYPOINT (\[.*?\])", (DOCKER / "Dockerfile").read_text(), re.DOTALL)]
    services = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"].values()
    uses += [(each["image"], each["command"]) for each in services if each["image"] in helps]
    pods = [each["spec"]["template"]["spec"] for path in DOCKER.glob("kubernetes/*.yaml")
            for each in yaml.safe_load_all(path.read_text()) if each["kind"] == "Deployment"]
    uses += [(pod["containers"][0]["image"], pod["containers"][0]["args"]) for pod in pods]
    assert len(uses) == 7
    for image, words in uses:
        assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", helps[image]))

    text = "".join(path.read_text() for path in DOCKER.rglob("*.yaml"))
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"KILN_\w+", text)) <= set(re.findall(r"KILN_\w+", manual))
    root = serve(workers=0).health_url.removesuffix("/healthz")
    assert [http_get(root + path)[0] for path in set(re.findall(r"httpGet: {path: (/\w+)", text))] == [200, 200]
    assert set(re.findall(r"max\((\w+)", text)) <= set(re.findall(r"TYPE (\w+)", http_get(root + "/metrics")[1]))


def test_the_slurm_script_works_until_its_signal(serve, tmp_path):
    daemon = serve(workers=0)
    environment = {"PATH": f"{BIN}:{os.environ['PATH']}", "KILN_SERVER": daemon.address, "SLURM_CPUS_PER_TASK": "4",
                   "SLURM_TMPDIR": str(tmp_path)}
    with subprocess.Popen([DOCKER / "slurm-worker.sh", "--tag", "slurm", "--job-memory", "500"],
                          env=os.environ | environment) as job:
        try:
            daemon.kiln("bake", MODELS / "wall.glb", "-o", "out", "--require", "slurm")
            assert daemon.report("workers")["workers"][0]["slots"] == 2
        finally:
            job.terminate()
    assert job.returncode == 0
