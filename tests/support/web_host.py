"""Local stand-ins for a static web host and for Pyodide's CDN, for browser tests and benchmarks.

Both compress, and let browsers cache, as GitHub Pages and the CDN do. The browser uses the host as
its proxy too, so that a site as built reaches the local copy of Pyodide, and nothing outside.
"""

import gzip
import mimetypes
import ssl
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

from tests.support.pyodide_copy import COPY

CDN = urlsplit(PYODIDE_CDN_URL)
PIECE = 128_000  # bytes


class WebHost(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), _Request)
        self.root = Path(root)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.bytes_sent = 0
        self.cdn_is_up = True
        self.megabits_per_s = None  # of one line, which every connection shares
        self._line, self._line_is_free_at = threading.Lock(), 0
        self._certificate = trustme.CA().issue_cert(CDN.hostname)
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._certificate.configure_cert(self.tls)

    @property
    def proxy(self):
        """As Playwright takes it."""
        return {"server": self.url, "bypass": "127.0.0.1"}

    @property
    def trusting_flag(self):
        """For Chromium, which caches nothing from a host whose certificate it only tolerates."""
        certificate = x509.load_pem_x509_certificate(self._certificate.cert_chain_pems[0].bytes())
        key = certificate.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        return f"--ignore-certificate-errors-spki-list={b64encode(sha256(key).digest()).decode()}"

    def compress_in_advance(self):
        """So that a benchmark does not time it."""
        for path in (*self.root.rglob("*"), *COPY.iterdir()):
            if path.is_file():
                _compressed(path.read_bytes())

    def send(self, body, stream):
        for start in range(0, len(body), PIECE):
            piece = body[start : start + PIECE]
            with self._line:
                self.bytes_sent += len(piece)
                seconds = 8e-6 * len(piece) / self.megabits_per_s if self.megabits_per_s else 0
                due = self._line_is_free_at = max(self._line_is_free_at, time.monotonic()) + seconds
            time.sleep(max(0, due - time.monotonic()))
            stream.write(piece)

    def handle_error(self, request, client_address):
        """A page that closes drops its connections."""


@contextmanager
def web_host(root):
    with WebHost(root) as host:
        threading.Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    is_cdn = False

    def do_CONNECT(self):
        if self.path != f"{CDN.hostname}:443" or not self.server.cdn_is_up:
            return self.send_error(403)
        self.send_response(200)
        self.end_headers()
        self.close_connection = True
        with suppress(OSError), self.server.tls.wrap_socket(self.request, server_side=True) as tls:
            _CdnRequest(tls, self.client_address, self.server)

    def do_GET(self):
        if not self.path.startswith("/"):
            return self.send_error(403)
        name = unquote(urlsplit(self.path).path)
        folder, start = (COPY, CDN.path) if self.is_cdn else (self.server.root, "")
        path = folder / name.removeprefix(f"{start}/")
        path = path / "index.html" if name.endswith("/") else path
        if not (path.is_relative_to(folder) and ".." not in path.parts and path.is_file()):
            return self.send_error(404)
        body = _compressed(path.read_bytes())
        self.send_response(200)
        self.send_header(
            "Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream"
        )
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", len(body))
        self.send_header("Cache-Control", f"max-age={31_536_000 if self.is_cdn else 600}")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.server.send(body, self.wfile)

    def log_message(self, *_):
        pass


class _CdnRequest(_Request):
    is_cdn = True


@cache
def _compressed(content):
    return gzip.compress(content, compresslevel=6)
