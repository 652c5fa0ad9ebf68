"""The routes that show and change the model set."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request

from ownhand import ModelSet, models
from ownhand.errors import one_of
from ownhand.models.choice import save_choice
from ownhand.models.model_set import SHIPPED

router = APIRouter(prefix="/api/models")


@router.get("")
def in_use() -> dict[str, Any]:
    """`name` is that of a shipped set, or else None for the one in `folder`."""
    folder = models.current().folder
    return {"name": next((name for name, shipped in SHIPPED.items() if shipped == folder), None), "folder": folder.name}


@router.post("")
def choose(request: Request, name: Annotated[str, Body(embed=True)]) -> None:
    name = one_of("model set", name, list(SHIPPED))
    save_choice(name)
    request.app.state.models = ModelSet.load(name)
