"""Reading from a stand-in for S3, which has one file and counts the bytes that it sends."""

import re
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from reviewapp.s3 import RangedStorage

TABLE = pd.DataFrame({"score": np.random.default_rng(0).random(4_000_000)})
CONTENT = TABLE.to_parquet(row_group_size=10_000, compression=None, use_dictionary=False)


class Bucket(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != self.server.stored:
            return self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>")
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        part = CONTENT[first : last + 1]
        self.server.sent += len(part)
        return self.answer(206, part, f"bytes {first}-{first + len(part) - 1}/{len(CONTENT)}")

    def answer(self, status, body, content_range=""):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("Content-Range", content_range)
        self.end_headers()
        # A reader hangs up on a range of which it needs no more.
        with suppress(ConnectionError):
            self.wfile.write(body)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        server.stored, server.sent = "/bucket/scores.parquet", 0
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def storage(server):
    address = f"http://127.0.0.1:{server.server_port}"
    return RangedStorage(bucket_name="bucket", endpoint_url=address, access_key="test", secret_key="test")


def test_a_few_rows_are_read_without_the_rest_of_the_file(storage, server):
    with storage.open("scores.parquet") as file:
        assert pq.ParquetFile(file).read_row_group(50)["score"].to_pylist() == list(TABLE["score"][500_000:510_000])
    assert server.sent < len(CONTENT) / 4
    with storage.open("scores.parquet") as file:
        assert (file.size, file.read(10) + file.read(), file.read()) == (len(CONTENT), CONTENT, b"")


def test_a_file_that_is_deleted_while_it_is_open_is_not_found(storage, server):
    with storage.open("scores.parquet") as file:
        server.stored = None
        with pytest.raises(FileNotFoundError):
            file.read()
    with pytest.raises(FileNotFoundError):
        storage.open("scores.parquet")
