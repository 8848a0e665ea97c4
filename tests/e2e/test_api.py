"""The gRPC API, through a client generated from the protos alone."""

from pathlib import Path

from api import Client, code_of
from harness import MODELS

WALL = (MODELS / "wall.glb").read_bytes()


def test_a_job_from_upload_to_download(serve, protos):
    client = Client(serve(), protos)
    request = client.request({"wall.glb": WALL}, idempotency_key="build 41")
    assert code_of(client.jobs.SubmitJob, request) == "FAILED_PRECONDITION"
    client.upload(WALL)
    job = client.jobs.SubmitJob(request)
    assert client.jobs.SubmitJob(request).id == job.id

    seen = list(client.jobs.WatchJob(protos.WatchJobRequest(id=job.id), timeout=60))
    assert (seen[-1].state, seen[-1].progress, seen[-1].stats["sprites"]) == (protos.JOB_STATE_SUCCEEDED, 1, 1)
    files = {file.path: file.blob for file in client.jobs.ListResults(protos.ListResultsRequest(id=job.id)).files}
    [content] = client.blobs.DownloadBlobs(protos.DownloadBlobsRequest(sha256=[files["wall/sprite.json"].sha256])).blobs
    assert b'"name": "wall"' in content.data


def test_bad_requests_are_refused(serve, protos):
    client = Client(serve(workers=0), protos)
    client.upload(WALL)
    from_the_future = client.request({"wall.glb": WALL})
    from_the_future.spec.value += b"\xf8\x06\x01"
    for request in (client.request({"../wall.glb": WALL}), client.request({"/wall.glb": WALL}), from_the_future,
                    client.request({}, protos.BakeTask()), client.request({}, options={"device": "fast"}),
                    client.request({}, protos.BakeJob(models=["wall.glb"], settings={"frames": 65}))):
        assert code_of(client.jobs.SubmitJob, request) == "INVALID_ARGUMENT"
    lying = protos.UploadBlobsRequest(blobs=[{"sha256": client.blob(b"a").sha256, "data": b"b"}])
    assert code_of(client.blobs.UploadBlobs, lying) == "INVALID_ARGUMENT"
    assert code_of(client.blobs.DownloadBlobs, protos.DownloadBlobsRequest(sha256=["../kiln.db"])) == "INVALID_ARGUMENT"
    assert code_of(client.blobs.DownloadBlobs, protos.DownloadBlobsRequest(sha256=["0" * 64])) == "NOT_FOUND"
    assert code_of(client.jobs.ListJobs, protos.ListJobsRequest(page_token="x")) == "INVALID_ARGUMENT"
    assert not client.jobs.ListJobs(protos.ListJobsRequest()).jobs


def test_a_large_blob_streams_both_ways_and_a_cut_one_is_not_kept(serve, protos):
    client = Client(serve(workers=0), protos)
    chunks = [bytes([i]) * (1 << 20) for i in range(9)]
    blob = client.blob(b"".join(chunks))
    messages = [protos.UploadBlobRequest(blob=blob), *(protos.UploadBlobRequest(chunk=chunk) for chunk in chunks)]
    assert code_of(client.blobs.UploadBlob, iter(messages[:-1])) == "INVALID_ARGUMENT"
    assert client.blobs.FindMissingBlobs(protos.FindMissingBlobsRequest(blobs=[blob])).missing
    client.blobs.UploadBlob(iter(messages))
    assert [each.chunk for each in client.blobs.DownloadBlob(protos.DownloadBlobRequest(sha256=blob.sha256))] == chunks


def test_many_waiting_calls_take_no_threads(serve, protos):
    daemon = serve(workers=0)
    client = Client(daemon, protos)
    job = client.jobs.SubmitJob(client.request({}))
    watches = [client.jobs.WatchJob(protos.WatchJobRequest(id=job.id), timeout=60) for _ in range(200)]
    assert {next(watch).state for watch in watches} == {protos.JOB_STATE_QUEUED}
    assert len(list(Path(f"/proc/{daemon.pid}/task").iterdir())) < 120
    for watch in watches[:100]:
        watch.cancel()
    client.jobs.CancelJob(protos.CancelJobRequest(id=job.id))
    assert {list(watch)[-1].state for watch in watches[100:]} == {protos.JOB_STATE_CANCELLED}


def test_health_and_reflection_are_on(serve, protos):
    channel = Client(serve(workers=0), protos).channel
    # Encoded by hand, since Debian packages neither service's Python stubs. Status 1 is SERVING.
    assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"
    reflect = channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    list_services, find_symbol = b"\x3a\x00", b"\x22\x0fkiln.v1.BakeJob"
    services, bake = reflect(iter([list_services, find_symbol]))
    assert all(name in services for name in (b"kiln.v1.Jobs", b"kiln.v1.Blobs", b"kiln.v1.Workers"))
    assert b"fit_units" in bake
