"""`ownhand studio`."""

from typing import Annotated

from typer import Option

from ownhand.errors import needing


def studio(
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="Default: 8471, or any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Teach, check, write and read in the browser. Needs the extra `studio`."""
    with needing("studio"):
        from ownhand.studio.server import serve

    serve(port, open_browser=not no_browser)
