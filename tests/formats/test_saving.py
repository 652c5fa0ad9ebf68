import gzip

import pytest

import ownhand
from ownhand.formats.saving import made_by_ownhand


@pytest.mark.parametrize("ending", ["pdf", "svg", "png", "gif", "inkml", "xopp", "gcode", "hpgl"])
def test_ownhand_knows_every_kind_of_file_that_it_writes(tmp_path, ending):
    (path,) = ownhand.write("Hi", seed=1, paper="70x50mm", margin=15).save(tmp_path / f"a.{ending}")
    assert made_by_ownhand(path)


@pytest.mark.parametrize("data", [gzip.compress(b'<xournal creator="Xournal++ 1.2"/>'), b"\x1f\x8b damaged", b""])
def test_another_programs_notebook_is_not_taken_for_ours(tmp_path, data):
    (tmp_path / "a.xopp").write_bytes(data)
    assert not made_by_ownhand(tmp_path / "a.xopp")
