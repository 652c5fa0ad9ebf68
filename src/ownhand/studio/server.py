"""Serving the studio on loopback, to this computer's own browser and no other site."""

import signal
import socket
import sys
import time
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from ownhand import models
from ownhand.errors import FileError, OptionError, OwnhandError
from ownhand.studio import (
    document_routes,
    documents,
    hand_routes,
    job_routes,
    keeping,
    merge_routes,
    model_routes,
    page_routes,
    read_routes,
    teach_routes,
)
from ownhand.studio.jobs import Jobs

USUAL_PORT = 8471
MOST_UPLOAD = 100_000_000  # bytes
# Not from `mimetypes`: on Windows that asks the registry, which may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_PAGE = Path(__file__).parent / "page"
_PAGE_FILES = {path.relative_to(_PAGE).as_posix(): path for path in _PAGE.rglob("*") if path.suffix in _MEDIA_TYPES}
_ROUTES = document_routes, job_routes, hand_routes, model_routes, teach_routes, page_routes, merge_routes, read_routes
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, message: object) -> Response:
    return JSONResponse({"error": str(message).encode(errors="replace").decode()}, status)


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """The Host stops DNS rebinding; the Origin and Sec-Fetch-Site stop other sites, and other apps on this computer."""
    header = request.headers.get
    host = header("host", "")
    is_loopback = host.partition(":")[0] in ("127.0.0.1", "localhost")
    is_same_origin = header("origin") in (None, f"http://{host}")
    is_same_site = header("sec-fetch-site", "none") in ("none", "same-origin")
    is_front_page = request.url.path == "/"  # any site may link to it
    if not (is_loopback and is_same_origin and (is_same_site or is_front_page)):
        return _refusal(403, "the studio answers only its own page")
    length = header("content-length", "0")
    if header("transfer-encoding") or not length.isdigit() or int(length) > MOST_UPLOAD:
        return _refusal(413, f"that is over {MOST_UPLOAD // 10**6} MB; send fewer or smaller files")
    response = await answer(request)
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _page_file(name: str = "index.html") -> Response:
    if name not in _PAGE_FILES:
        return _refusal(404, "there is no such page")
    path = _PAGE_FILES[name]
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


def application() -> FastAPI:
    """The studio. It keeps the model set that is in use now, on any thread, until the user chooses another."""

    async def guarded_with_models(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        with models.use_models(request.app.state.models):
            return await _guard(request, answer)

    @asynccontextmanager
    async def running(app: FastAPI) -> AsyncIterator[None]:
        with suppress(FileError):  # the page reports it, as soon as it asks for a document
            keeping.empty_bin(time.time() - keeping.BIN_SECONDS)
            documents.empty_bin(time.time() - keeping.BIN_SECONDS)
            documents.remove_strays()
        app.state.jobs = Jobs()
        yield
        app.state.jobs.close()

    app = FastAPI(lifespan=running, openapi_url=None)
    app.state.models = models.current()
    app.middleware("http")(guarded_with_models)
    app.add_exception_handler(OwnhandError, lambda _, error: _refusal(400, error))
    app.add_exception_handler(
        RequestValidationError, lambda *_: _refusal(400, "the request was malformed; reload the page")
    )
    for routes in _ROUTES:
        app.include_router(routes.router)
    app.add_api_route("/", _page_file, methods=["GET", "HEAD"])
    app.add_api_route("/{name:path}", _page_file, methods=["GET", "HEAD"])
    return app


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is not None:
            raise OptionError(f"port {port} cannot be used; choose another with --port") from error
        return _listener(0)


def serve(port: int | None, open_browser: bool) -> None:
    listener = _listener(port)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print(address, flush=True)
    if open_browser:
        webbrowser.open(address)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once it has stopped
    uvicorn.Server(uvicorn.Config(application(), log_level="warning")).run([listener])
