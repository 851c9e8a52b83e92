"""A web server on loopback that is laid out like NLM's, and fails on request."""

import hashlib
import json
import threading
from collections import Counter, defaultdict, deque
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs


class Mirror:
    """Serves `folder`, with listings. A context manager."""

    def __init__(self, folder):
        self.folder = folder
        self.requests = []
        self.sent = Counter()  # bytes of each file
        self.ranges = True
        self.faults = defaultdict(deque)
        folder.mkdir(exist_ok=True)

    def __enter__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.mirror = self
        self.url = f"http://127.0.0.1:{self.server.server_port}/"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def publish(self, relative, content):
        """Adds a file and its checksum."""
        path = self.folder / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        Path(f"{path}.md5").write_text(f"MD5({path.name})= {hashlib.md5(content).hexdigest()}\n")
        partial = path.with_name(".partial")
        partial.write_bytes(content)
        partial.replace(path)

    def withdraw(self, relative):
        for suffix in ("", ".md5"):
            (self.folder / f"{relative}{suffix}").unlink()

    def fail(self, relative, *faults):
        """The next requests for the path meet these faults in turn: "cut off", "dropped", "corrupt" or a status."""
        self.faults[relative].extend(faults)


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, address, server):
        super().__init__(request, address, server, directory=server.mirror.folder)

    def do_GET(self):
        mirror, relative = self.server.mirror, self.path.lstrip("/")
        mirror.requests.append(relative)
        fault = mirror.faults[relative].popleft() if mirror.faults[relative] else None
        if isinstance(fault, int):
            return self.answer(fault, {"Retry-After": "1" if fault == 429 else "0"})
        if relative.startswith("?") and isinstance(mirror, PmcMirror):
            return self.answer(200, {}, mirror.listing(relative[1:]))
        if not (mirror.folder / relative).is_file():
            return super().do_GET()
        content = (mirror.folder / relative).read_bytes()
        status, headers = 200, {"ETag": f'"{hashlib.md5(content).hexdigest()}"'}
        if self.headers["If-None-Match"] == headers["ETag"]:
            return self.answer(304, headers)
        if mirror.ranges and self.headers["Range"]:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            if start >= len(content):
                return self.answer(416, {})
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            status, content = 206, content[start:]
        sent = {None: content, "cut off": content[: len(content) // 2], "dropped": b"", "corrupt": content[::-1]}[fault]
        mirror.sent[relative] += len(sent)
        return self.answer(status, headers | {"Content-Length": len(content)}, sent)

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class PmcMirror(Mirror):
    """Laid out like PMC's bucket."""

    def publish_article(self, pmcid, xml, *, version=1, pmid=None, licence="CC BY", retracted=False):
        name = f"{pmcid}.{version}"
        address = f"s3://pmc-oa-opendata/{name}/{name}.xml?md5={hashlib.md5(xml).hexdigest()}"
        metadata = {"pmcid": pmcid, "version": version, "pmid": pmid, "license_code": licence, "xml_url": address}
        metadata["is_retracted"] = retracted
        self.publish(f"{name}/{name}.xml", xml)
        self.publish(f"metadata/{name}.json", json.dumps(metadata).encode())

    def listing(self, query):
        (prefix,) = parse_qs(query)["prefix"]
        found = (
            f"<CommonPrefixes><Prefix>{path.name}/</Prefix></CommonPrefixes>" for path in self.folder.glob(f"{prefix}*")
        )
        return f"<ListBucketResult><Prefix>{prefix}</Prefix>{''.join(found)}</ListBucketResult>".encode()
