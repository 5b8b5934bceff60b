"""Files in an S3 bucket, read in the pieces that are asked for.

django-storages alone downloads all of a file at its first read, even for one page of a ranking.
"""

import io
from typing import Any

from botocore.exceptions import ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

LEAST_BYTES = 2**20


class RangedStorage(S3Storage):
    def _open(self, name: str, mode: str = "rb") -> File:
        with super()._open(name, mode) as whole:
            return File(io.BufferedReader(_Ranges(whole.obj), LEAST_BYTES), name)


class _Ranges(io.RawIOBase):
    def __init__(self, stored: Any) -> None:
        self.stored, self.position = stored, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.stored.content_length)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._next(self.stored.content_length)

    def _next(self, count: int) -> bytes:
        end = min(self.position + count, self.stored.content_length)
        if end <= self.position:
            return b""
        try:
            # Through the client, since the object forgets its length after a request of its own.
            answer = self.stored.meta.client.get_object(
                Bucket=self.stored.bucket_name, Key=self.stored.key, Range=f"bytes={self.position}-{end - 1}"
            )
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise FileNotFoundError(self.stored.key) from None
            raise
        self.position = end
        return answer["Body"].read()
