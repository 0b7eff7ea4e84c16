"""A slow network between a browser and a site."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue


class Proxy:
    """Adds `delay` seconds each way. It has a `url`, so it can stand in for the site in a link."""

    def __init__(self, site, delay):
        self.delay, self._port = delay, site.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = [self._listener]
        self._flowing = threading.Event()
        self._flowing.set()

    def __enter__(self):
        self._start(self._accept)
        return self

    def __exit__(self, *exception):
        self._flowing.set()
        for end in self._sockets:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    @contextmanager
    def stalled(self):
        """Nothing gets through until the block ends, and nothing is lost."""
        self._flowing.clear()
        yield
        self._flowing.set()

    def _start(self, work, *arguments):
        def run():
            with suppress(OSError):
                work(*arguments)

        threading.Thread(target=run, daemon=True).start()

    def _accept(self):
        while True:
            ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
            self._sockets += ends
            for source, sink in (ends, ends[::-1]):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_flight = SimpleQueue()
                self._start(self._read, source, in_flight)
                self._start(self._write, sink, in_flight)

    def _read(self, source, in_flight):
        try:
            while data := source.recv(65536):
                in_flight.put((time.monotonic() + self.delay, data))
        finally:
            in_flight.put(None)

    def _write(self, sink, in_flight):
        for due, data in iter(in_flight.get, None):
            time.sleep(max(0, due - time.monotonic()))
            self._flowing.wait()
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
