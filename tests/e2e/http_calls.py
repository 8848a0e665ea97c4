"""Calls to a daemon's HTTP port, and a proxy to stand before it."""

import http.client
import http.server
import json
import threading


def ask(daemon, path, method="GET", body=None, token=None, **headers):
    connection = http.client.HTTPConnection(daemon.url.removeprefix("http://"), timeout=30)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body,
                       headers | ({"Authorization": f"Bearer {token}"} if token else {}))
    response = connection.getresponse()
    response.content = response.read()
    return response


def get(daemon, path, **options):
    response = ask(daemon, path, **options)
    assert response.status == 200, response.content
    return json.loads(response.content)


class Proxy(http.server.ThreadingHTTPServer):
    """Passes requests on to one daemon. While `down`, it answers the API with a page of its own. It holds each
    request whose path starts with `held`, until that changes, and notes all that it sees."""

    def __init__(self, daemon):
        super().__init__(("127.0.0.1", 0), Relay)
        self.daemon, self.down, self.held, self.seen = daemon, False, None, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.changed = threading.Condition()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def hold(self, start):
        with self.changed:
            self.held = start
            self.changed.notify_all()

    def handle_error(self, request, address):
        """A browser that has given up on a request is no fault."""

    def close(self):
        self.hold(None)
        self.shutdown()
        self.server_close()


class Relay(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.seen.append(self.path)
        with proxy.changed:
            proxy.changed.wait_for(lambda: not (proxy.held and self.path.startswith(proxy.held)))
        if proxy.down and self.path.startswith("/api/"):
            return self.send_error(502)
        response = ask(proxy.daemon, self.path, self.command, body or None, **self.headers)
        self.send_response(response.status)
        for name, value in response.getheaders():
            if name != "Transfer-Encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.content)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
