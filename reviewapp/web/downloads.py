from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

import pandas as pd
from django.conf import settings
from django.http import FileResponse, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase

from reviewapp.web.views import is_api_call
from scoring.writing import NumberFormats, write_csv, write_xlsx

View = Callable[[HttpRequest], HttpResponseBase]


def download(filename: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    file = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - the response closes it
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=filename)


def csv_download(name: str, table: pd.DataFrame) -> FileResponse:
    return download(f"{name}.csv", lambda file: write_csv(table, file))


def xlsx_download(name: str, sheets: Mapping[str, pd.DataFrame], formats: NumberFormats | None = None) -> FileResponse:
    return download(f"{name}.xlsx", lambda file: write_xlsx(sheets, file, formats))


def add_byte_order_marks(get_response: View) -> View:
    """Middleware that marks each CSV download of the pages as UTF-8, since Excel garbles it otherwise.

    The API's files stay plain: a program would read the mark as part of the first column's name.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if is_api_call(request) or not isinstance(response, StreamingHttpResponse):
            return response
        if response.get("Content-Disposition", "").rstrip('"').endswith(".csv"):
            response.streaming_content = chain([BOM_UTF8], iter(response))
            if "Content-Length" in response:
                response["Content-Length"] = int(response["Content-Length"]) + len(BOM_UTF8)
        return response

    return middleware
