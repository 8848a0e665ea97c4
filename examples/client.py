"""Bakes one .glb on a daemon, with nothing of Kiln's but its protos. Needs grpcio and protobuf.

    protoc -I PROTOS --python_out=. --grpc_out=. --plugin=protoc-gen-grpc="$(which grpc_python_plugin)" PROTOS/kiln/v1/*
    PYTHONPATH=. python3 client.py 127.0.0.1:7480 tree.glb sprites
"""

import hashlib
import os
import sys
import time
from pathlib import Path

import grpc
from kiln.v1 import bake_pb2, blobs_pb2, blobs_pb2_grpc, jobs_pb2, jobs_pb2_grpc

CHUNK_BYTES = 1 << 20


def bake(address: str, model: Path, out: Path) -> bool:
    # Beyond loopback, use grpc.secure_channel.
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
    jobs, blobs = jobs_pb2_grpc.JobsStub(channel), blobs_pb2_grpc.BlobsStub(channel)
    token = [("authorization", f"Bearer {os.environ['KILN_TOKEN']}")] if "KILN_TOKEN" in os.environ else []

    data = model.read_bytes()
    blob = {"sha256": hashlib.sha256(data).hexdigest(), "size_bytes": len(data)}
    chunks = (blobs_pb2.UploadBlobRequest(chunk=data[at:at + CHUNK_BYTES]) for at in range(0, len(data), CHUNK_BYTES))
    blobs.UploadBlob(iter([blobs_pb2.UploadBlobRequest(blob=blob), *chunks]), metadata=token)

    request = jobs_pb2.SubmitJobRequest(title=model.name, inputs=[{"path": model.name, "blob": blob}])
    request.spec.Pack(bake_pb2.BakeJob(models=[model.name], settings={"frames": 8}))
    job = jobs.SubmitJob(request, metadata=token)
    while job.state in (jobs_pb2.JOB_STATE_QUEUED, jobs_pb2.JOB_STATE_RUNNING):
        time.sleep(0.2)
        job = jobs.GetJob(jobs_pb2.GetJobRequest(id=job.id), metadata=token)

    # One sprite's results fit in a page.
    results = jobs.ListResults(jobs_pb2.ListResultsRequest(id=job.id), metadata=token)
    for problem in results.problems:
        print(f"{problem.file}: {problem.message}", file=sys.stderr)
    for file in results.files:
        parts = blobs.DownloadBlob(blobs_pb2.DownloadBlobRequest(sha256=file.blob.sha256), metadata=token)
        (out / file.path).parent.mkdir(parents=True, exist_ok=True)
        (out / file.path).write_bytes(b"".join(part.chunk for part in parts))
    return bool(job.state == jobs_pb2.JOB_STATE_SUCCEEDED)


if __name__ == "__main__":
    sys.exit(0 if bake(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])) else 1)
