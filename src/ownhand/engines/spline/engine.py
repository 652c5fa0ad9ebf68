"""The spline engine."""

from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.assembly import assemble
from ownhand.engines.spline.synthesis.choosing import Chooser
from ownhand.engines.words import WordOptions, WrittenWord, is_code
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress

_BATCH = 400  # words solved at once, which bounds the memory


class SplineEngine:
    """Keeps the writer's own letters as splines, and writes by choosing, varying and joining them."""

    def fit(self, lines: MeasuredLines, progress: Progress | None = None) -> SplineModel:
        from ownhand.engines.spline.fitting.fit import fit  # writing alone need not import it

        return fit(lines, progress)

    def write(self, model: SplineModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
        for_prose = Chooser(model, options)
        for_codes = Chooser(model, options, for_codes=True)
        written = []
        for start in range(0, len(words), _BATCH):
            chosen = [
                (for_codes if is_code(word) else for_prose).choose(word) for word in words[start : start + _BATCH]
            ]
            written += assemble(model, chosen, options.rng, options.neatness, options.letter_spacing)
        return written
