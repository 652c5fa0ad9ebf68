"""Files that come from the browser, for code that takes paths."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from ownhand.errors import OwnhandError
from ownhand.formats import saving
from ownhand.mailing.names import file_stems

if TYPE_CHECKING:
    from fastapi import UploadFile


class Upload(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def of(cls, file: "UploadFile") -> "Upload":
        return cls(file.filename or "file", file.file.read())


@contextmanager
def as_files(uploads: Sequence[Upload]) -> Iterator[list[Path]]:
    """The uploads side by side in a temporary folder, under their own names. A refusal does not name the folder."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, safe) for safe in file_stems([upload.name for upload in uploads])]
        saving.save({path: upload.data for path, upload in zip(paths, uploads)})
        try:
            yield paths
        except OwnhandError as error:
            raise type(error)(str(error).replace(folder + os.sep, "")) from error
