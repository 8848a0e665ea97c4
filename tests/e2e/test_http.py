"""The HTTP port, without a browser."""

import io
import json
import socket
import sqlite3
import zipfile
from pathlib import Path

import pytest

from harness import MODELS, contents, eventually, kiln
from http_calls import ask, get

VFX = {"spec": {"@type": "type.googleapis.com/kiln.v1.VfxJob", "key": "cleave", "recording": {"name": "a.png"}}}


def test_files_come_whole_in_ranges_and_zipped(serve):
    daemon = serve()
    Path("tonneau é.glb").write_bytes((MODELS / "barrel.glb").read_bytes())
    job = daemon.report("bake", "tonneau é.glb", "-o", "out")["id"]
    ticket = get(daemon, f"/api/jobs/{job}/ticket")["ticket"]
    path, whole = f"/files/{ticket}/tonneau%20%C3%A9/albedo.png", Path("out/tonneau é/albedo.png").read_bytes()
    size = len(whole)
    for wanted, status, part in [("", 200, whole), ("bytes=0-", 206, whole), ("bytes=5-9", 206, whole[5:10]),
                                 ("bytes=-7", 206, whole[-7:]), (f"bytes=9-{size * 2}", 206, whole[9:]),
                                 (f"bytes={size}-", 416, b""), ("bytes=0-1,4-5", 200, whole)]:
        response = ask(daemon, path, **({"Range": wanted} if wanted else {}))
        assert (response.status, response.content) == (status, part), wanted
    assert ask(daemon, path, Range="bytes=5-9").getheader("Content-Range") == f"bytes 5-9/{size}"
    assert ask(daemon, path, If_None_Match=ask(daemon, path).getheader("ETag")).status == 304
    assert ask(daemon, f"/files/{ticket}/../kiln.db").status == 404
    archive = zipfile.ZipFile(io.BytesIO(ask(daemon, f"/zips/{ticket}").content))
    assert {name: archive.read(name) for name in archive.namelist()} == contents("out")


@pytest.mark.parametrize("headers", [{"Host": "evil.example"}, {"Host": "127.0.0.1.evil.example:80"},
                                     {"Origin": "http://evil.example"}, {"Origin": "null"},
                                     {"Origin": "http://127.0.0.1:1"}, {"Sec_Fetch_Site": "cross-site"}])
def test_another_site_can_neither_read_nor_submit(serve, headers):
    daemon = serve(workers=0)
    assert ask(daemon, "/api/jobs", **headers).status == ask(daemon, "/api/jobs", "POST", VFX, **headers).status == 403
    assert get(daemon, "/api/jobs", Origin=daemon.url)["jobs"] == []


def test_a_refused_body_is_not_taken_for_a_request(serve):
    daemon = serve(workers=0)
    host, body = daemon.url.removeprefix("http://"), json.dumps(VFX)
    inner = f"POST /api/jobs HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    with socket.create_connection(("127.0.0.1", int(host.split(":")[1]))) as connection:
        connection.sendall(f"POST /api/jobs HTTP/1.1\r\nHost: {host}\r\nOrigin: http://evil.example\r\n"
                           f"Content-Length: {len(inner)}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 403"
        try:
            connection.sendall(inner.encode())
            connection.makefile("rb").read()
        except OSError:
            pass
    assert get(daemon, "/api/jobs")["jobs"] == []


def test_a_proxys_name_is_let_in_and_starts_each_link(serve):
    daemon = serve(workers=0, flags=["--public-url", "https://render.example/", "--insecure"])
    job = get(daemon, "/api/jobs", method="POST", body=VFX, Host="render.example", Origin="https://render.example")
    assert job["url"] == f"https://render.example/jobs/{job['id']}"
    result = daemon.kiln("vfx", "cleave", "--detach")
    assert f"https://render.example/jobs/{result.stdout.strip()}" in result.stderr


def test_every_route_holds_to_tokens_roles_and_limits(serve, tmp_path):
    ann, bob, worker = (kiln("token", "create", name, "--role", role, "--data", tmp_path / "data").stdout.strip()
                        for name, role in [("ann", "client"), ("bob", "client"), ("w", "worker")])
    daemon = serve(workers=0, flags=["--max-upload", 0.01])
    job, other = (get(daemon, "/api/jobs", method="POST", body=VFX | {"owner": "x"}, token=ann) for _ in range(2))
    assert job["owner"] == "ann"
    own = f"jobs/{job['id']}"
    changes = [f"{own}/{action}" for action in ("cancel", "retry", "priority?priority=1")]
    for method, paths in [("GET", ["me", "server", "workers", "jobs", own, f"{own}/results", f"{own}/logs",
                                   f"{own}/ticket"]), ("POST", ["jobs", "blobs", *changes])]:
        for path in paths:
            assert [ask(daemon, f"/api/{path}", method, token=each).status for each in (None, "x", worker)] == [
                401, 401, 403], path
    for path in changes:
        assert [ask(daemon, f"/api/{path}", "POST", token=each).status for each in (bob, ann)] == [403, 200], path
    assert ask(daemon, "/api/blobs", "POST", b"x" * 11000, token=ann).status == 400
    assert ask(daemon, "/api/jobs", "POST", {"spce": 1}, token=ann).status == 400

    ticket = get(daemon, f"/api/{own}/ticket", token=bob)["ticket"]
    assert ask(daemon, f"/frames/{ticket}").status == 204
    kiln("token", "revoke", "bob", "--data", tmp_path / "data")
    forged = get(daemon, f"/api/{own}/ticket", token=ann)["ticket"].replace(job["id"], other["id"])
    for bad in ticket, forged, job["id"]:
        assert {ask(daemon, path).status for path in (f"/frames/{bad}", f"/zips/{bad}", f"/files/{bad}/a.png")} == {401}


def test_a_raised_priority_runs_first(serve, start):
    daemon = serve(workers=0)
    first, second = (daemon.submit(MODELS / name) for name in ("wall.glb", "barrel.glb"))
    assert ask(daemon, f"/api/jobs/{first}/priority?priority=5", method="POST", body={"priority": 1}).status == 400
    daemon.kiln("priority", first, -1)
    start("worker", "--server", daemon.address, "--slots", 1)
    daemon.kiln("wait", first)
    ends = [int(get(daemon, f"/api/jobs/{job}")["finished_unix_ms"]) for job in (second, first)]
    assert 0 < ends[0] < ends[1] and "has finished" in daemon.kiln("priority", first, 1, status=1).stderr


def test_filters_find_the_few_among_100000_jobs(serve, tmp_path):
    daemon = serve()
    old, filler = (get(daemon, "/api/jobs", method="POST", body=VFX | more)["id"]
                   for more in ({"owner": "ann", "title": "100% Rare_"}, {"title": "1000 rares"}))
    eventually(lambda: len(get(daemon, "/api/jobs?state=JOB_STATE_SUCCEEDED")["jobs"]) == 2)
    with sqlite3.connect(tmp_path / "data/kiln.db", timeout=30) as database:
        database.execute("""
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
            INSERT INTO jobs (id, owner, kind, lower_title, state, finished_ms, record)
            SELECT n, owner, 'bake', lower_title, state, finished_ms, record
            FROM numbers, jobs WHERE id = ?""", [filler])
    for query, expected in [("owner=ann", [old]), ("kind=vfx", [filler, old]), ("title=0%25+rare_", [old]),
                            ("state=JOB_STATE_FAILED", []), ("state=JOB_STATE_SUCCEEDED&kind=vfx&owner=ann", [old])]:
        assert [job["id"] for job in get(daemon, f"/api/jobs?{query}")["jobs"]] == expected, query
    assert len(get(daemon, "/api/jobs?page_size=25")["jobs"]) == 25
