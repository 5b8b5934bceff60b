"""Reading from a stand-in for S3, which has one file and counts the bytes that it sends."""

import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from reviewapp.s3 import RangedStorage

TABLE = pd.DataFrame({"score": np.random.default_rng(0).random(1_000_000)})
CONTENT = TABLE.to_parquet(row_group_size=10_000)


class Bucket(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(200, len(CONTENT))

    def do_GET(self):
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        if self.answer(206, last + 1 - first):
            self.server.sent += last + 1 - first
            self.wfile.write(CONTENT[first : last + 1])

    def answer(self, status, length):
        found = self.path == self.server.stored
        self.send_response(status if found else 404)
        self.send_header("Content-Length", length if found else 0)
        self.end_headers()
        return found


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Bucket) as server:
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
