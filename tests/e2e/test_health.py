"""A daemon keeps serving under strain, and says so when it cannot."""

import concurrent.futures
import contextlib
import hashlib
import itertools
import os
import re
import resource
import socket
import time
from pathlib import Path

import grpc
import pytest
from api import Client, code_of
from harness import MODELS, eventually, http_get, kiln
from mock_s3 import MockS3
from PIL import Image

WALL = MODELS / "wall.glb"


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "tester")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    with MockS3() as server:
        yield server
        server.shutdown()


@pytest.fixture
def connect():
    """Opens plain sockets, and closes them with the test."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with contextlib.ExitStack() as stack:
        def open_socket(address, first_bytes=b""):
            host, port = address.removeprefix("http://").split(":")
            connection = stack.enter_context(socket.create_connection((host, port), timeout=30))
            connection.sendall(first_bytes)
            return connection

        yield open_socket


def is_serving(daemon):
    """What gRPC's health service says. SERVING is 1."""
    with grpc.insecure_channel(daemon.address, [("grpc.enable_http_proxy", 0)]) as channel:
        return channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30) == b"\x08\x01"


def peak_mib(daemon):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1]) / 1024


def test_a_daemon_raises_its_limit_on_descriptors(serve):
    daemon = serve(workers=0, wrapper=["prlimit", "--nofile=64:1000"])
    assert resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE) == (1000, 1000)


def test_a_daemon_that_runs_out_of_descriptors_says_so_and_recovers(serve, connect):
    daemon = serve(workers=0, wrapper=["prlimit", "--nofile=100:100"])
    crowd = [connect(daemon.address) for _ in range(150)]
    eventually(lambda: http_get(daemon.url + "/livez")[0] == http_get(daemon.health_url)[0] == 503)
    for connection in crowd:
        connection.close()
    eventually(lambda: http_get(daemon.url + "/livez")[0] == http_get(daemon.health_url)[0] == 200)
    daemon.kiln("jobs")


def test_a_damaged_database_is_unhealthy(serve):
    daemon = serve(workers=0)
    daemon.submit(WALL)
    assert is_serving(daemon)
    daemon.end()
    with open("data/kiln.db", "r+b") as database:
        database.seek(3 * 4096)
        database.write(bytes(12 * 4096))
    daemon = serve(workers=0)
    daemon.kiln("jobs", status=3)
    assert http_get(daemon.health_url) == (503, "the database is failing\n") and not is_serving(daemon)
    assert http_get(daemon.url + "/livez")[0] == 200


def test_a_store_that_refuses_shows_in_health_and_status_and_then_fails_the_job(serve, start, s3):
    daemon = serve(workers=0, flags=s3.flags)
    job = daemon.submit(WALL, MODELS / "barrel.glb")
    s3.refuse = lambda method, path: method == "PUT" and (400, "ExpiredToken")
    start("worker", "--server", daemon.address, "--store-patience", 4, "--slots", 1)
    eventually(lambda: "ExpiredToken" in daemon.report("status", job).get("waiting_for", ""))
    [problem] = daemon.report("wait", job, status=3)["problems"]
    assert problem["code"] == "store-failed" and "s3://art/kiln/: PUT gave 400 ExpiredToken" in problem["message"]
    eventually(lambda: http_get(daemon.health_url) == (503, "the file store is failing\n") and not is_serving(daemon))
    assert "but the file store is failing" in daemon.kiln("doctor", status=3).stdout

    s3.refuse = lambda method, path: None
    eventually(lambda: http_get(daemon.health_url)[0] == 200 and is_serving(daemon))
    daemon.kiln("retry", job)
    assert daemon.report("fetch", job, "-o", "out")["stats"]["sprites"] == 2


def test_retries_to_s3_back_off_and_do_not_keep_in_step(serve, s3, protos):
    client = Client(serve(workers=0, flags=s3.flags), protos)
    s3.refuse = lambda method, path: "/blobs/" in path and method == "PUT" and (503, "SlowDown")
    s3.requests.clear()
    assert code_of(lambda contents: client.upload(*contents), [bytes([n]) for n in range(16)]) == "UNAVAILABLE"
    times = {}
    for method, path, when in s3.requests:
        if method == "PUT" and "/blobs/" in path:
            times.setdefault(path, []).append(when)
    pauses = [[later - earlier for earlier, later in itertools.pairwise(each)] for each in times.values()]
    assert all(pause >= least for each in pauses for pause, least in zip(each, (0.05, 0.1, 0.2, 0.4), strict=True))
    last = [each[-1] for each in pauses]
    assert max(last) - min(last) > 0.05


def test_thirty_clients_share_a_bounded_number_of_connections_to_s3(serve, s3, protos):
    daemon = serve(workers=0, flags=s3.flags, wrapper=["prlimit", "--nofile=1024:1024"])
    s3.latency = 0.05
    with concurrent.futures.ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda n: Client(daemon, protos).upload(*(f"{n} {i}".encode() for i in range(100))), range(30)))
    assert len(s3.blobs()) == 3000 and s3.most_connections <= 64
    assert http_get(daemon.health_url)[0] == 200


def test_a_large_submission_asks_s3_about_a_sample_and_still_mends_a_lost_file(serve, s3, protos):
    client = Client(serve(workers=0, flags=s3.flags), protos)
    files = {f"{number}.png": str(number).encode() for number in range(3000)} | {"wall.glb": WALL.read_bytes()}
    client.upload(*files.values())
    s3.requests.clear()
    client.jobs.SubmitJob(client.request(files))
    assert sum(method == "HEAD" for method, _, _ in s3.requests) < 1100

    lost = client.blob(b"7")
    del s3.objects[f"/art/kiln/blobs/{lost.sha256[:2]}/{lost.sha256}"]
    assert code_of(client.blobs.DownloadBlobs, protos.DownloadBlobsRequest(sha256=[lost.sha256])) == "NOT_FOUND"
    assert code_of(client.jobs.SubmitJob, client.request(files)) == "FAILED_PRECONDITION"
    question = protos.FindMissingBlobsRequest(blobs=map(client.blob, files.values()))
    assert list(client.blobs.FindMissingBlobs(question).missing) == [lost]


def test_a_loss_that_a_submission_finds_in_its_sample_is_found_by_the_client_too(serve, s3, protos):
    client = Client(serve(workers=0, flags=s3.flags), protos)
    files = {f"{number}.png": str(number).encode() for number in range(2000)} | {"wall.glb": WALL.read_bytes()}
    client.upload(*files.values())
    asked = []
    question = protos.FindMissingBlobsRequest(blobs=map(client.blob, files.values()))
    for call, request in (client.jobs.SubmitJob, client.request(files)), (client.blobs.FindMissingBlobs, question):
        s3.requests.clear()
        call(request)
        asked.append({path for method, path, _ in s3.requests if method == "HEAD" and path in s3.objects})
    assert len(asked[0]) == 1024 and asked[0] == asked[1]


def test_a_daemon_stops_while_s3_is_silent(serve, s3):
    daemon = serve(workers=0, flags=s3.flags)
    s3.latency = 600
    s3.requests.clear()
    eventually(lambda: s3.requests)
    assert daemon.end() == 0


def test_the_collector_passes_over_an_object_that_it_cannot_delete(serve, s3, protos):
    daemon = serve(workers=0, flags=[*s3.flags, "--keep-days", 1e-5])
    contents = [bytes([number]) for number in range(100)]
    locked = min(hashlib.sha256(each).hexdigest() for each in contents)
    s3.refuse = lambda method, path: method == "DELETE" and path.endswith(locked) and (403, "AccessDenied")
    Client(daemon, protos).upload(*contents)
    eventually(lambda: s3.blobs() == {locked} and "AccessDenied" in daemon.output())
    s3.refuse = lambda method, path: None
    eventually(lambda: not s3.blobs())


@pytest.mark.parametrize("in_s3", [True, False])
def test_two_farms_in_one_place_refuse_each_other(serve, s3, in_s3):
    flags = s3.flags if in_s3 else ["--blobs", "files"]
    serve(workers=0, data="first", flags=flags).end()
    refusal = kiln("serve", "--data", "second", "--listen", "127.0.0.1:0", *flags, status=2).stderr
    assert "belongs to another farm" in refusal
    serve(workers=0, data="first", flags=flags)


def test_a_requests_head_is_bounded_in_size_and_time(serve, connect):
    daemon = serve(workers=0)
    dripping = connect(daemon.url, b"GET /livez HTTP/1.1\r\n")
    for head in b"GET /" + b"a" * 100_000, b"GET /livez HTTP/1.1\r\n" + b"A: b\r\n" * 20_000:
        assert connect(daemon.url, head).recv(100).startswith(b"HTTP/1.1 431")
    dripping.settimeout(0.3)
    for _ in range(200):
        with contextlib.suppress(TimeoutError):
            dripping.sendall(b"a")
            assert dripping.recv(100).startswith(b"HTTP/1.1 408")
            return
    pytest.fail("it waited for a minute")


def test_no_body_is_read_for_an_unknown_caller(serve, connect):
    kiln("token", "create", "ops", "--data", "data")
    daemon = serve(workers=0)
    for path in "/api/jobs", "/api/blobs", "/livez":
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 30000000\r\n\r\n"
        assert connect(daemon.url, head.encode()).recv(100).startswith(b"HTTP/1.1 401")


def test_slow_downloads_and_idle_clients_cannot_starve_the_health_routes(serve, connect):
    daemon = serve()
    Image.frombytes("RGB", (1800, 1800), os.urandom(3 * 1800**2)).save("noise.png", compress_level=0)
    job = daemon.report("key", "noise.png", "--ground", "-o", "out")["id"]
    request = f"GET /files/{job}/noise.png HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    statuses = [connect(daemon.url, request).recv(12)[-3:] for _ in range(260)]
    assert statuses == [b"200"] * 256 + [b"503"] * 4
    for _ in range(600):
        connect(daemon.url, b"GET /")
    assert [http_get(daemon.url + route)[0] for route in ("/livez", "/healthz", "/api/jobs")] == [200] * 3


@pytest.mark.skipif("KILN_SANITIZED" in os.environ, reason="sanitizers take memory of their own")
def test_unknown_callers_large_messages_are_never_buffered(serve):
    kiln("token", "create", "ops", "--data", "data")
    daemon = serve(workers=0)
    before = peak_mib(daemon)
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    channels = [grpc.insecure_channel(daemon.address, options) for _ in range(4)]
    calls = [channel.unary_unary("/kiln.v1.Blobs/UploadBlobs").future(bytes(100 << 20)) for channel in channels]
    assert [call.code().name for call in calls] == ["UNAUTHENTICATED"] * 4
    assert peak_mib(daemon) < before + 50


def test_calls_that_need_no_token_are_bounded(serve):
    daemon = serve(workers=0)
    channel = grpc.insecure_channel(daemon.address, [("grpc.enable_http_proxy", 0)])
    reflect = channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    calls = [reflect(iter(lambda: time.sleep(60), "never")) for _ in range(40)]
    eventually(lambda: sum(call.done() for call in calls) == 8)
    daemon.kiln("jobs")
    channel.close()
