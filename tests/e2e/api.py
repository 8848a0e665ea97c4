"""A client of the gRPC API, generated from the protos alone."""

import hashlib
import importlib
import shutil
import subprocess
import sys
from types import SimpleNamespace

import grpc
import pytest
from google.protobuf import any_pb2
from harness import ROOT


def compile_protos(folder):
    """Every message and stub, by name."""
    subprocess.run(["protoc", "-I", ROOT / "protos", f"--python_out={folder}", f"--grpc_out={folder}",
                    f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}",
                    *(ROOT / "protos/kiln/v1").iterdir()], check=True)
    sys.path.insert(0, str(folder))
    modules = [importlib.import_module(f"kiln.v1.{path.stem}") for path in (folder / "kiln/v1").glob("*.py")]
    return SimpleNamespace(**{name: value for module in modules for name, value in vars(module).items()})


class Client:
    def __init__(self, daemon, protos):
        self.protos = protos
        self.channel = grpc.insecure_channel(daemon.address, [("grpc.enable_http_proxy", 0)])
        self.jobs, self.blobs = protos.JobsStub(self.channel), protos.BlobsStub(self.channel)

    def blob(self, data):
        return self.protos.Blob(sha256=hashlib.sha256(data).hexdigest(), size_bytes=len(data))

    def upload(self, *contents):
        blobs = [{"sha256": self.blob(data).sha256, "data": data} for data in contents]
        self.blobs.UploadBlobs(self.protos.UploadBlobsRequest(blobs=blobs))

    def request(self, files, spec=None, **fields):
        packed = any_pb2.Any()
        packed.Pack(spec or self.protos.BakeJob(models=["wall.glb"]))
        inputs = [self.protos.File(path=path, blob=self.blob(data)) for path, data in files.items()]
        return self.protos.SubmitJobRequest(spec=packed, inputs=inputs, **fields)


def code_of(call, request):
    with pytest.raises(grpc.RpcError) as error:
        call(request)
    return error.value.code().name
