"""Kiln behind nginx, through a forward proxy and over a link that breaks, and with certificates that change."""

import contextlib
import random
import re
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from pathlib import Path

import pytest
from harness import MODELS, ROOT, contents, eventually, http_get, kiln, make_certificate
from PIL import Image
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


class Link(socketserver.ThreadingTCPServer):
    """Carries connections to a daemon, and cuts each after so many bytes. It also answers CONNECT, as a proxy."""

    daemon_threads = True

    def __init__(self, address, cut_after=float("inf")):
        super().__init__(("127.0.0.1", 0), Carrier)
        self.target, self.cut_after, self.on_cut = address.split(":"), cut_after, lambda: None
        self.address, self.asked, self.carried = f"127.0.0.1:{self.server_address[1]}", [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Carrier(socketserver.BaseRequestHandler):
    def handle(self):
        if self.request.recv(7, socket.MSG_PEEK | socket.MSG_WAITALL) == b"CONNECT":
            self.server.asked.append(self.request.recv(4096).split()[1].decode())
            self.request.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
        with contextlib.suppress(ConnectionError), socket.create_connection(self.server.target) as daemon:
            threading.Thread(target=self.carry, args=(daemon, self.request), daemon=True).start()
            self.carry(self.request, daemon)

    def carry(self, source, sink):
        count = 0
        with contextlib.suppress(OSError):
            while count < self.server.cut_after and (data := source.recv(1 << 16)):
                self.server.carried.append(len(data))
                sink.sendall(data)
                count += len(data)
        if count >= self.server.cut_after:
            self.server.on_cut()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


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
