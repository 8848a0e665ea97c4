"""A connection that breaks."""

import contextlib
import socket
import socketserver
import threading
import time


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
            # gRPC drops what it has received but not yet handed on, so the other end gets time to read that.
            time.sleep(0.3)
            self.server.on_cut()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
