import itertools
import os

import pytest
from api import compile_protos
from harness import SLOW, Daemon, Program, contents, kiln
from http_calls import Proxy


@pytest.fixture(autouse=True)
def private_home(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "SERVER", "TOKEN", "TOKEN_FILE", "TLS_CA", "DATABASE", "BLOBS":
        monkeypatch.delenv(f"KILN_{name}", raising=False)
    # No test may find the machine's own AWS credentials, or ask a real service for any.
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "aws-config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "aws-credentials"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg-cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg-data"))
    if "MESA_SHADER_CACHE_DIR" not in os.environ:
        monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "mesa"))


@pytest.fixture
def start(tmp_path):
    """Starts programs in the background, and ends them with the test."""
    running = []
    numbers = itertools.count()

    def start_program(*arguments, kind=Program, **options):
        running.append(kind(tmp_path / f"log{next(numbers)}.txt", *arguments, **options))
        return running[-1]

    yield start_program
    for program in reversed(running):
        program.end()


@pytest.fixture
def serve(start, tmp_path):
    def start_daemon(workers=1, data=tmp_path / "data", **options):
        return start(data, workers, kind=Daemon, **options)

    return start_daemon


@pytest.fixture
def proxy(serve):
    """A proxy before a daemon of its own."""
    made = Proxy(serve())
    yield made
    made.close()


@pytest.fixture(scope="module")
def chromium():
    from browsers import open_chromium  # Only the tests of pages need Selenium.
    with open_chromium(1280, 900) as browser:
        yield browser


@pytest.fixture
def page(chromium):
    """A new tab, in which no script may fail."""
    from browsers import Page
    first = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    yield Page(chromium)
    errors = [each["message"] for each in chromium.get_log("browser")
              if each["level"] == "SEVERE" and each["source"] != "network"]
    chromium.close()
    chromium.switch_to.window(first)
    assert not errors


@pytest.fixture(scope="session")
def protos(tmp_path_factory):
    return compile_protos(tmp_path_factory.mktemp("protos"))


@pytest.fixture(scope="session")
def slow_sprite(tmp_path_factory):
    """The files of an undisturbed SLOW bake."""
    folder = tmp_path_factory.mktemp("slow")
    kiln("bake", *SLOW, "-o", folder, "--no-cache", "--server", "")
    return contents(folder)
