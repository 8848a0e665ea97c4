"""The web runtime as a game gets it: packed by npm, served over HTTP and run in Chromium."""

import base64
import contextlib
import functools
import http.server
import io
import json
import os
import shutil
import subprocess
import tarfile
import threading
from pathlib import Path

import numpy as np
from PIL import Image

from browsers import open_chromium
from harness import ROOT

IMPORTS = {"kiln-runtime": "/package/src/index.js", "kiln-runtime/phaser": "/package/src/phaser.js"}


def pack_runtime(folder):
    """Runs `npm pack` on a copy of the sources, and unpacks the result as `folder`/package, which it returns."""
    folder = Path(folder)
    sources = folder / "sources"
    shutil.copytree(ROOT / "runtime/web", sources / "runtime/web",
                    ignore=shutil.ignore_patterns("node_modules", "types", "glsl.js", "*.tgz"))
    shutil.copytree(ROOT / "shaders", sources / "shaders")
    shutil.copy(ROOT / "LICENSE", sources)
    # With TypeScript at hand, npx has nothing to download.
    (sources / "runtime/web/node_modules").symlink_to(Path(os.environ["NODE_PATH"]).resolve())
    packed = subprocess.run(["npm", "pack", "--offline", "--pack-destination", folder, "--cache", sources / "cache"],
                            cwd=sources / "runtime/web", capture_output=True, text=True)
    assert packed.returncode == 0, packed.stdout + packed.stderr
    with tarfile.open(next(folder.glob("kiln-runtime-*.tgz"))) as archive:
        archive.extractall(folder)
    shutil.rmtree(sources)
    return folder / "package"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


@contextlib.contextmanager
def serve_folder(folder):
    """Gives the URL at which the folder is served."""
    handler = functools.partial(QuietHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Site:
    """A served folder that holds the packed runtime, and a browser. Put art and scripts in `folder`."""

    def __init__(self, folder, url, browser):
        self.folder, self.url, self.browser = folder, url, browser

    def open(self, head=""):
        """Opens an empty page that can import the runtime by its name. `head` is more HTML, such as a script."""
        (self.folder / "blank.html").write_text(
            '<!doctype html><link rel="icon" href="data:,">'
            f'<script type="importmap">{json.dumps({"imports": IMPORTS})}</script>{head}<body>')
        self.browser.get(f"{self.url}/blank.html")

    def run(self, body, *arguments):
        """Runs the body of an async function, which has `args`, and returns its result. An exception fails the test."""
        outcome = self.browser.execute_async_script(
            "const args = [...arguments], done = args.pop();"
            f"(async () => {{ {body} \n}})().then(value => done({{value}}), error => done({{error: error.stack}}));",
            *arguments)
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")

    def errors(self):
        """What the browser has logged since the last call, of errors and of WebGL's complaints."""
        return [each["message"] for each in self.browser.get_log("browser")
                if each["level"] == "SEVERE" or "INVALID_" in each["message"]]


@contextlib.contextmanager
def open_site(folder, width=800, height=600):
    pack_runtime(folder)
    with serve_folder(folder) as url, open_chromium(width, height) as browser:
        browser.set_script_timeout(300)
        yield Site(Path(folder), url, browser)


def picture_of(data_url):
    """The result of a canvas's toDataURL(), as rows of RGBA."""
    return np.array(Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGBA"), int)
