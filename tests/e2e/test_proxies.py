"""Kiln behind nginx, through a forward proxy and over a link that breaks, and with certificates that change."""

import hashlib
import random
import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from harness import MODELS, ROOT, contents, eventually, http_get, kiln, make_certificate
from http_calls import ask, get
from links import Link
from PIL import Image
from selenium.webdriver import Keys
from servers import free_ports

MEBIBYTE = 1 << 20


class Nginx:
    """With the manual's configuration, on a port of loopback."""

    def __init__(self, port, daemon, without=""):
        site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/proxies.md").read_text(), re.DOTALL)[1]
        for old, new in {"443": f"127.0.0.1:{port}", "/etc/kiln": str(Path.cwd()), "127.0.0.1:7480": daemon.address,
                         "http://127.0.0.1:7481": daemon.url}.items():
            site = site.replace(f" {old}", f" {new}").replace(f"//{old}", f"//{new}")
        folders = "".join(f"{use}_temp_path nginx;" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path("nginx.conf").write_text("daemon off; master_process off; pid nginx.pid; events {}"
                                      f"http {{ access_log off; {folders} {site.replace(without, '')} }}")
        self.port = port

    def __enter__(self):
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        self.process = subprocess.Popen([program, "-p", Path.cwd(), "-c", "nginx.conf", "-e", "nginx.log"])
        eventually(self.is_listening)
        return self

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


def copying_job():
    """A job that sends 12 MiB which cannot be compressed, and gets the same file back in golden/."""
    Path("new").mkdir()
    Path("golden").mkdir()
    Image.frombytes("RGB", (2048, 2048), random.Random(1).randbytes(12 * MEBIBYTE)).save("new/noise.png")
    Image.new("RGB", (4, 4)).save("golden/noise.png")
    return "diff", "golden", "new", "--update"


@pytest.fixture
def fronted(serve, monkeypatch):
    """A daemon with tokens and no worker, and the port at which clients will look for nginx."""
    port, = free_ports(1)
    make_certificate("127.0.0.1")
    token = kiln("token", "create", "ops", "--role", "admin", "--data", "data").stdout.strip()
    daemon = serve(workers=0, flags=["--public-url", f"https://127.0.0.1:{port}"])
    for name, value in {"SERVER": f"127.0.0.1:{port}", "TLS_CA": "cert.pem", "TOKEN": token}.items():
        monkeypatch.setenv(f"KILN_{name}", value)
    return port, daemon, token


def test_behind_the_manuals_nginx_a_job_uploads_waits_out_a_restart_and_downloads(fronted, start):
    port, daemon, token = fronted
    site = f"https://127.0.0.1:{port}"
    with Nginx(port, daemon):
        client = start(*copying_job())
        eventually(lambda: site + "/jobs/" in client.output())
    with Nginx(port, daemon):
        worker = start("worker")
        assert client.process.wait(120) == 0, client.output()
        assert contents("golden")["noise.png"] == contents("new")["noise.png"]
        assert [http_get(site + path, given, "cert.pem")[0] for path, given in
                (("/workbench", None), ("/api/jobs", None), ("/api/jobs", token))] == [200, 401, 200]
        worker.end()


def test_behind_the_manuals_nginx_a_browser_signs_in_uploads_and_sees_its_sprite(fronted, start, page):
    port, daemon, token = fronted
    Path("large.bin").write_bytes(bytes(2 * MEBIBYTE))
    with Nginx(port, daemon):
        worker = start("worker")
        page.browser.get(f"https://127.0.0.1:{port}/workbench")
        page.type("[type=password]", token + Keys.ENTER)
        page.drop(MODELS / "barrel.glb", "large.bin")
        page.drafted()
        page.press("Queue the job")
        page.find(".state.succeeded")
        assert page.picture()[..., 3].any()
        worker.end()


def test_a_browsers_upload_goes_on_from_where_a_link_broke(serve, page):
    content = random.Random(1).randbytes(12 * MEBIBYTE)
    Path("large.bin").write_bytes(content)
    daemon = serve()
    with Link(daemon.url.removeprefix("http://"), cut_after=5 * MEBIBYTE) as link:
        page.browser.get(f"http://{link.address}/workbench")
        page.drop("large.bin")
        asked = {"blobs": [{"sha256": hashlib.sha256(content).hexdigest(), "size_bytes": len(content)}]}
        eventually(lambda: not get(daemon, "/api/blobs/missing", method="POST", body=asked)["missing"])


def test_only_its_sender_can_go_on_with_an_upload_and_only_from_what_is_kept(fronted):
    _, daemon, token = fronted
    other = kiln("token", "create", "other", "--role", "client", "--data", "data").stdout.strip()
    with socket.create_connection(daemon.url.removeprefix("http://").split(":")) as broken:
        broken.sendall(f"POST /api/blobs?upload=mine HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
                       "Content-Length: 99\r\n\r\nhalf way".encode())
        eventually(lambda: get(daemon, "/api/uploads/mine", token=token) == {"kept_bytes": "8"})
    for offset, sender, status in (9, token, 503), (4, other, 503), ("-1", token, 400):
        assert ask(daemon, f"/api/blobs?upload=mine&offset={offset}", "POST", " done", sender).status == status
    blob = get(daemon, "/api/blobs?upload=mine&offset=4", method="POST", body=" done", token=token)
    assert blob["sha256"] == hashlib.sha256(b"half done").hexdigest()
    assert get(daemon, "/api/uploads/mine", token=token) == {"kept_bytes": "0"}


def test_the_body_limit_of_nginx_is_named(fronted):
    with Nginx(*fronted[:2], without="client_max_body_size 0;"):
        assert "client_max_body_size" in kiln(*copying_job(), status=3).stderr


@pytest.mark.parametrize("whose", ["command", "worker"])
def test_transfers_go_on_from_where_a_link_broke(serve, start, whose):
    daemon = serve(workers=0)
    with Link(daemon.address, cut_after=5 * MEBIBYTE) as link:
        worker = start("worker", "--server", link.address if whose == "worker" else daemon.address)
        kiln(*copying_job(), "--server", link.address if whose == "command" else daemon.address)
        worker.end()
    assert contents("golden")["noise.png"] == contents("new")["noise.png"]
    # Every break loses at most the message that was under way.
    assert 12 * MEBIBYTE < sum(link.carried) < 36 * MEBIBYTE


def test_an_upload_through_nginx_outlasts_a_restart_of_the_daemon(fronted, serve, start):
    port, daemon, _ = fronted
    with Link(daemon.address, cut_after=5 * MEBIBYTE) as link:
        address, daemon.address = daemon.address, link.address
        link.on_cut = daemon.process.kill
        with Nginx(port, daemon):
            client = start(*copying_job())
            daemon.process.wait(60)
            link.on_cut, link.cut_after = lambda: None, float("inf")
            serve(listen=address)
            assert client.process.wait(120) == 0, client.output()


def test_only_grpc_proxy_is_followed_and_never_to_this_machine(serve, monkeypatch):
    daemon = serve()
    with Link(daemon.address) as proxy:
        monkeypatch.delenv("no_proxy", raising=False)
        for name in "http_proxy", "https_proxy", "grpc_proxy":
            monkeypatch.setenv(name, f"http://{proxy.address}")
        daemon.kiln("jobs")
        assert proxy.carried == []
        kiln("bake", MODELS / "wall.glb", "-o", "out", "--server", "render.test:7480")
    assert set(proxy.asked) == {"render.test:7480"}


def test_both_ports_take_up_a_renewed_certificate_once_it_is_whole(serve):
    daemon = serve(workers=0, flags=make_certificate("127.0.0.1"))

    def check_it_offers(trusted):
        daemon.kiln("jobs", "--tls-ca", trusted)
        port = int(daemon.url.rpartition(":")[2])
        assert ssl.get_server_certificate(("127.0.0.1", port)) == Path(trusted).read_text()

    old_key = Path("key.pem").read_text()
    shutil.copy("cert.pem", "old.pem")
    make_certificate("127.0.0.1")
    Path("key.pem").rename("new-key.pem")
    Path("key.pem").write_text(old_key)
    check_it_offers("old.pem")
    Path("new-key.pem").rename("key.pem")
    check_it_offers("cert.pem")
    assert daemon.output().count("stays in use") == 1
