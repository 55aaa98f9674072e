"""An HTTPS proxy on loopback, as a public host has, whose network a test can break."""

import base64
import hashlib
import ssl
import threading
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

HOP_BY_HOP = {"connection", "transfer-encoding", "content-length"}
CERTIFICATE = trustme.CA().issue_cert("laptop.test")


def trusting_flag():
    """Has Chromium accept this one certificate."""
    key = x509.load_pem_x509_certificate(CERTIFICATE.cert_chain_pems[0].bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
    return f"--ignore-certificate-errors-spki-list={base64.b64encode(digest.digest()).decode()}"


class HttpsProxy(ThreadingHTTPServer):
    """`network` is "up", "down" (connections are cut) or "hung" (they get no answer)."""

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Forward)
        self.behind = server
        self.network = "up"
        self.asked = []  # each request's path and Referer, as an access log has them
        self.closing = threading.Event()
        self.url = f"https://laptop.test:{self.server_port}"
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        CERTIFICATE.configure_cert(tls)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """A browser drops connections as it pleases."""

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Forward(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Referer", "")))
        if self.server.network == "hung":
            self.server.closing.wait(30)
        if self.server.network != "up":
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {**self.headers, "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.1"}
        upstream = HTTPConnection("127.0.0.1", self.server.behind.port, timeout=20)
        try:
            upstream.request(self.command, self.path, body or None, headers)
            answer = upstream.getresponse()
            content = answer.read()
        except (OSError, HTTPException):
            self.send_error(502)
            return
        finally:
            upstream.close()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() not in HOP_BY_HOP:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_args):
        pass
