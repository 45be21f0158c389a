"""TLS on loopback, with a certificate authority that lasts for one test run."""

import ssl
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import trustme

# For a browser that says it is this, the proxy drops `Partitioned`, as such a browser would.
OLD_SAFARI = "Safari/17"


class _Proxy(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {**self.headers, "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.1"}
        connection = HTTPConnection("127.0.0.1", self.server.behind)
        connection.request(self.command, self.path, body, headers)
        answer = connection.getresponse()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if self.headers["User-Agent"] == OLD_SAFARI:
                value = value.replace("; Partitioned", "")
            if name.lower() not in ("transfer-encoding", "connection"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.read())
        connection.close()

    do_GET = do_POST = forward


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A browser drops connections that it opened in advance."""


class Authority:
    def __init__(self, folder):
        authority = trustme.CA()
        self.file = str(folder / "authority.pem")
        authority.cert_pem.write_to_path(self.file)
        self.context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("localhost", "127.0.0.1").configure_cert(self.context)
        self.trusted = {"REQUESTS_CA_BUNDLE": self.file, "SSL_CERT_FILE": self.file}

    @contextmanager
    def proxy(self, host, behind=None):
        """A proxy at `.url` that ends TLS, and passes requests on to the port `.behind`."""
        with _Server(("127.0.0.1", 0), _Proxy) as server:
            server.socket = self.context.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
            server.url, server.behind = f"https://{host}:{server.server_port}", behind
            Thread(target=server.serve_forever, daemon=True).start()
            yield server
            server.shutdown()
