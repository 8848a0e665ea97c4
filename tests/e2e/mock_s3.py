"""An S3 in memory, on loopback, that a test can make slow or make refuse."""

import http.server
import threading
import time


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with self.server.lock:
            self.server.connections += 1
            self.server.most_connections = max(self.server.most_connections, self.server.connections)
        try:
            super().handle()
        except ConnectionError:
            pass
        finally:
            with self.server.lock:
                self.server.connections -= 1

    def outcome(self, body):
        objects = self.server.objects
        if refusal := self.server.refuse(self.command, self.path):
            return refusal[0], f"<Error><Code>{refusal[1]}</Code></Error>".encode()
        if self.path.endswith("uploads="):
            return 200, self.list_uploads()
        if self.command == "PUT":
            objects[self.path] = body
            return 200, b""
        if self.command == "DELETE":
            objects.pop(self.path, None)
            return 204, b""
        if self.path not in objects:
            return 404, b"<Error><Code>NoSuchKey</Code></Error>"
        if "Range" not in self.headers:
            return 200, objects[self.path]
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        return (206, objects[self.path][first:last + 1]) if first < len(objects[self.path]) else (416, b"")

    def list_uploads(self):
        return b"<ListMultipartUploadsResult/>"

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, time.monotonic()))
        time.sleep(self.server.latency)
        status, content = self.outcome(body)
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer


class MockS3(http.server.ThreadingHTTPServer):
    """`refuse` takes a request's method and path, and may return a status and a code to answer with."""

    request_queue_size = 512

    def __init__(self, handler=Handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.objects, self.requests, self.lock = {}, [], threading.Lock()
        self.latency = self.connections = self.most_connections = 0
        self.refuse = lambda method, path: None
        self.flags = ["--blobs", "s3://art/kiln", "--s3-endpoint", f"http://127.0.0.1:{self.server_port}"]
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def blobs(self):
        return {path.rpartition("/")[2] for path in list(self.objects) if "/blobs/" in path}
