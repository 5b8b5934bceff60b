"""Files in an S3 bucket, read in the pieces that are asked for.

django-storages alone downloads all of a file at its first read, even for a few rows of an extract.
"""

from typing import Any

from django.core.files import File
from smart_open.s3 import Reader
from storages.backends.s3 import S3Storage
from storages.utils import clean_name

RANGE_BYTES = 2 * 2**20
"""Asked for at once: few requests for a whole file, and little waste where a reader jumps."""


class RangedStorage(S3Storage):
    def _open(self, name: str, mode: str = "rb") -> File:
        key, client = self._normalize_name(clean_name(name)), self.connection.meta.client
        reader: Any = Reader(self.bucket_name, key, client=client, range_chunk_size=RANGE_BYTES)
        return File(reader, name)
