"""The recipes of a model set, each after those that it needs."""

from ownhand.training import lexicon
from ownhand.training.bank import recipe as bank
from ownhand.training.hands import recipe as hands
from ownhand.training.judge import recipe as judge
from ownhand.training.labeller import recipe as labeller
from ownhand.training.recogniser import recipe as recogniser
from ownhand.training.tracer import recipe as tracer
from ownhand.training.writer import recipe as writer

_IN_ORDER = lexicon, tracer, labeller, judge, bank, writer, hands, recogniser
RECIPES = {module.RECIPE.name: module.RECIPE for module in _IN_ORDER}
