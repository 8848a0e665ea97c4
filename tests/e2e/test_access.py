"""Tokens, TLS and limits; and what each side makes of a hostile other."""

import concurrent.futures
import contextlib
import os
import re
from pathlib import Path

import grpc
import pytest
from api import Client, code_of
from harness import MODELS, contents, eventually, http_get, kiln, make_certificate, report

WALL = (MODELS / "wall.glb").read_bytes()
ROLES = {"Jobs": {"client", "admin"}, "Workers": {"worker", "admin"}, "Blobs": {"client", "worker", "admin"},
         "Admin": {"admin"}}


def create_token(name, role):
    return kiln("token", "create", name, "--role", role, "--data", "data").stdout.strip()


def holding(token):
    return {"env": os.environ | {"KILN_TOKEN": token}}


def code_of_method(channel, method, token):
    """Every kind of call looks alike on the wire, and any message may be empty."""
    call = channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")(
        iter([b""]), metadata=[("authorization", f"Bearer {token}")] if token else [], timeout=60)
    with contextlib.suppress(grpc.RpcError):
        list(call)
    return call.code().name


def test_every_call_refuses_no_token_a_revoked_one_and_the_wrong_role(serve, protos):
    daemon = serve(workers=0)
    tokens = {role: create_token(role, role) for role in ("client", "worker", "admin")}
    revoked = create_token("gone", "admin")
    client = Client(daemon, protos)
    job = daemon.kiln("bake", MODELS / "wall.glb", "--require", "none", "--detach", **holding(revoked)).stdout.strip()
    watch = client.jobs.WatchJob(protos.WatchJobRequest(id=job), metadata=[("authorization", f"Bearer {revoked}")])
    assert next(watch).owner == "gone"
    daemon.kiln("token", "revoke", "gone", **holding(tokens["admin"]))
    assert code_of(next, watch) == "UNAUTHENTICATED"

    services = [protos.DESCRIPTOR.pool.FindServiceByName(f"kiln.v1.{name[:-len('Servicer')]}")
                for name in vars(protos) if name.endswith("Servicer")]
    assert {service.name for service in services} == set(ROLES)
    for method in (method for service in services for method in service.methods):
        for token in None, revoked, "kiln_" + "0" * 64:
            assert code_of_method(client.channel, method, token) == "UNAUTHENTICATED", method.name
        for role, token in tokens.items():
            code = code_of_method(client.channel, method, token)
            assert code != "UNAUTHENTICATED"
            assert (code != "PERMISSION_DENIED") == (role in ROLES[method.containing_service.name]), (method.name, role)

    assert "only they or an admin" in daemon.kiln("cancel", job, status=3, **holding(tokens["client"])).stderr
    assert "role worker" in daemon.kiln("worker", status=3, **holding(tokens["client"])).stderr
    metrics = daemon.health_url.replace("healthz", "metrics")
    assert [http_get(metrics, token)[0] for token in (None, revoked, tokens["client"])] == [401, 401, 200]
    listed = daemon.report("token", "list", **holding(tokens["admin"]))["tokens"]
    assert [(each["name"], each["revoked_unix_ms"] > 0) for each in listed] == [
        ("client", False), ("worker", False), ("admin", False), ("gone", True)]
    kept = b"".join(contents("data").values()) + daemon.output().encode()
    assert not any(secret[5:].encode() in kept for secret in [*tokens.values(), revoked])
    assert revoked[5:] not in kiln("jobs", "--token", revoked, status=2).stderr
    assert "admin revoked the token gone" in daemon.output()


def test_beyond_loopback_a_daemon_needs_tls_and_tokens():
    tls = make_certificate("127.0.0.1")
    for where in ["--listen", "0.0.0.0:0"], ["--listen", "127.0.0.1:0", "--http", "[::]:0"]:
        assert "needs tokens" in kiln("serve", "--data", "data", *where, *tls, status=2).stderr
    create_token("root", "admin")
    assert "--tls-cert" in kiln("serve", "--data", "data", "--listen", "0.0.0.0:0", status=2).stderr
    assert "--tls-key cert.pem" in kiln("serve", "--tls-cert", "cert.pem", "--tls-key", "cert.pem", status=2).stderr


def test_a_job_runs_over_tls_with_local_workers_that_need_no_token_of_their_own(serve):
    Path("token.txt").write_text(create_token("ana", "client") + "\r\n", encoding="utf-16")
    daemon = serve(flags=make_certificate("127.0.0.1"))
    daemon.kiln("bake", MODELS / "wall.glb", "-o", "out", "--tls-ca", "cert.pem", "--token-file", "token.txt")
    assert Path("out/wall/albedo.png").exists() and http_get(daemon.health_url, trusted="cert.pem")[0] == 200
    assert "KILN_TOKEN" in daemon.kiln("jobs", "--tls-ca", "cert.pem", status=3).stderr
    assert "if it serves TLS" in daemon.kiln("jobs", status=3).stderr
    Path("stranger").mkdir()
    with contextlib.chdir("stranger"):
        make_certificate("127.0.0.1")
        assert "--tls-ca signed" in daemon.kiln("jobs", "--tls-ca", "cert.pem", status=3).stderr


def test_limits_refuse_before_anything_is_uploaded(serve, protos):
    daemon = serve(workers=0, flags=["--max-upload", 1, "--max-files", 2, "--max-queued", 1])
    Path("big.glb").write_bytes(WALL.ljust(2 << 20))
    assert re.search("big.glb is 2.0 MiB.*--max-upload", daemon.kiln("bake", "big.glb", "--detach", status=1).stderr)
    assert "--max-files" in daemon.kiln("bake", *MODELS.glob("*.glb"), "--detach", status=1).stderr
    daemon.submit(MODELS / "wall.glb")
    assert "--max-queued" in daemon.kiln("bake", MODELS / "tree.glb", "--detach", status=3).stderr
    assert list(contents(daemon.data / "blobs").values()) == [WALL]
    daemon.kiln("bake", MODELS / "tree.glb", "--detach", env=os.environ | {"KILN_USER": "another"})
    client = Client(daemon, protos)
    big = Path("big.glb").read_bytes()
    assert code_of(client.upload, big) == "INVALID_ARGUMENT"
    assert code_of(client.blobs.UploadBlob,
                   iter([protos.UploadBlobRequest(blob=client.blob(big), chunk=big)])) == "INVALID_ARGUMENT"


def test_past_its_rate_a_caller_is_refused_and_a_command_under_way_slows_down(serve, protos):
    daemon = serve(flags=["--max-rate", 2])
    daemon.kiln("bake", MODELS / "wall.glb", "-o", "out")
    jobs = Client(daemon, protos).jobs
    with pytest.raises(grpc.RpcError) as refusal:
        for _ in range(100):
            jobs.GetServer(protos.GetServerRequest())
    assert refusal.value.code().name == "RESOURCE_EXHAUSTED" and "--max-rate" in refusal.value.details()
    assert 0 < int(dict(refusal.value.trailing_metadata())["retry-after-ms"]) <= 500


@contextlib.contextmanager
def hostile_daemon(protos, files, reports):
    """Hands out those files, as a job's results and as a task's inputs, and b"evil" for any content."""
    done = protos.Job(id="a", state=protos.JOB_STATE_SUCCEEDED)
    task = {"lease": {"job_id": "a", "attempt": 1}, "task": {"inputs": files}}
    answers = {
        "WatchJob": lambda _: done, "ListResults": lambda _: protos.ListResultsResponse(files=files),
        "DownloadBlobs": lambda _: protos.DownloadBlobsResponse(blobs=[{"data": b"evil"}]),
        "ClaimTask": lambda _: protos.ClaimTaskResponse(**{"drain": True} if reports else {"assignment": task}),
        "FinishTask": lambda request: reports.append(protos.FinishTaskRequest.FromString(request))}

    class Handler(grpc.GenericRpcHandler):
        def service(self, details):
            answer = answers.get(details.method.split("/")[-1], lambda _: None)
            return grpc.unary_unary_rpc_method_handler(
                lambda request, _: (answer(request) or protos.FinishTaskResponse()).SerializeToString())

    server = grpc.server(concurrent.futures.ThreadPoolExecutor(2), [Handler()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield f"127.0.0.1:{port}"
    server.stop(0)


@pytest.mark.parametrize("path, content", [("{}/escape", b"evil"), ("../escape", b"evil"), ("a/../../escape", b"evil"),
                                           ("escape", b"good")])
def test_a_hostile_manifest_is_refused_by_daemon_worker_and_client(serve, protos, tmp_path, path, content):
    client = Client(serve(workers=0), protos)
    client.upload(b"evil")
    files = [protos.File(path=path.format(tmp_path), blob=client.blob(content))]
    refusal = "INVALID_ARGUMENT" if content == b"evil" else "FAILED_PRECONDITION"
    assert code_of(client.jobs.SubmitJob, client.request({files[0].path: content})) == refusal
    client.jobs.SubmitJob(client.request({}))
    workers = protos.WorkersStub(client.channel)
    lease = workers.ClaimTask(protos.ClaimTaskRequest(worker={"id": "w", "devices": [""]})).assignment.lease
    assert code_of(workers.FinishTask,
                   protos.FinishTaskRequest(lease=lease, result={"outcome": 1, "files": files})) == refusal

    reports = []
    with hostile_daemon(protos, files, reports) as address:
        message = report("fetch", "a", "-o", "out", "--server", address, status=3)["problems"][0]["message"]
        kiln("worker", "--server", address)
    assert eventually(lambda: reports)[0].result.outcome == protos.TaskResult.OUTCOME_FAULT
    for text in message, reports[0].result.problems[0].message:
        assert ("stays inside its tree" if content == b"evil" else "does not match") in text
    assert not list(tmp_path.rglob("escape"))
