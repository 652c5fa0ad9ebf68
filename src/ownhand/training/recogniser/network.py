"""The recogniser: the layers of PP-OCRv6 small, for one channel of darkness and a Latin alphabet."""

from collections.abc import Sequence

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT
from ownhand.scripts import LATIN
from ownhand.training.weights import Signature, restore

SIGNATURE = Signature({"strip": torch.zeros(1, 1, HEIGHT, 64)}, ["scores"], {"strip": [3], "scores": [1]})

# Each block's channels, and whether it has squeeze-and-excitation. One that widens also halves the height.
_BLOCKS = [
    (96, 1),
    (96, 0),
    (96, 0),
    (192, 0),
    (192, 1),
    (192, 0),
    (192, 1),
    (192, 0),
    (192, 1),
    (192, 0),
    (384, 0),
    (384, 1),
    (384, 0),
]
_WIDTH = 120  # of the part that reads along the line
_HEADS = 8
_NEW_CLASS_PENALTY = 4  # logits, so that a character that the earlier model lacks starts out unlikely


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, excited: int) -> None:
        super().__init__()
        self.local = nn.Conv2d(inputs, inputs, 3, (1 + (outputs > inputs), 1), 1, groups=inputs)
        gate = nn.Conv2d(inputs, inputs // 4, 1), nn.ReLU(), nn.Conv2d(inputs // 4, inputs, 1), nn.Hardsigmoid()
        self.gate = nn.Sequential(*gate) if excited else None
        self.mix = nn.Sequential(nn.Conv2d(inputs, 2 * inputs, 1), nn.GELU(), nn.Conv2d(2 * inputs, outputs, 1))
        self.same = inputs == outputs

    def forward(self, plane: Tensor) -> Tensor:
        plane = self.local(plane)
        if self.gate:
            plane = plane * self.gate(plane.mean((2, 3), keepdim=True))
        return plane + self.mix(plane) if self.same else self.mix(plane)


class _Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.queries = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.gathered = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.SiLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, frames: Tensor) -> Tensor:
        projected = self.queries(frames).reshape(frames.shape[0], -1, 3, _HEADS, _WIDTH // _HEADS)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value)
        frames = frames + self.gathered(attended.transpose(1, 2).flatten(2))
        return frames + self.mix(frames)


class Recogniser(nn.Module):
    """Its layers are declared in the order of the published graph, which `load_published` relies on."""

    def __init__(self, alphabet: str = ALPHABET) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(1, 48, 3, 2, 1), nn.ReLU())
        self.detail = nn.Sequential(
            nn.Conv2d(48, 24, 2), nn.ReLU(), nn.ZeroPad2d((0, 1, 0, 1)), nn.Conv2d(24, 48, 2), nn.ReLU()
        )
        self.stem = nn.Sequential(nn.Conv2d(96, 48, 3, 2, 1), nn.ReLU(), nn.Conv2d(48, 96, 1), nn.ReLU())
        self.blocks = nn.Sequential(
            *(_Block(before, *block) for (before, _), block in zip([(96, 0), *_BLOCKS], _BLOCKS))
        )
        self.skip, self.narrow = nn.Conv2d(384, _WIDTH, 1), nn.Conv2d(384, _WIDTH, 1)
        self.near = nn.Conv2d(_WIDTH, _WIDTH, (1, 7), padding=(0, 3), groups=_WIDTH)
        self.along = nn.Sequential(_Attention(), _Attention(), nn.LayerNorm(_WIDTH, 1e-6))
        self.head = nn.Linear(_WIDTH, len(alphabet))

    def freeze_stem(self) -> None:
        """The first layers only find edges, and work on so many pixels that training them nearly doubles a step."""
        for layers in (self.first, self.detail, self.stem):
            layers.requires_grad_(False)

    def forward(self, strip: Tensor) -> Tensor:
        """Log-probabilities (batch, width / 8, classes) for darkness (batch, 1, 48, width)."""
        brightness = 1 - 1.8 * strip  # the published model's scale: paper is 1, and full ink nearly -1
        plane = self.first(brightness).contiguous(memory_format=torch.channels_last)
        plane = functional.pad(plane, (0, 1, 0, 1))
        plane = self.stem(torch.cat([functional.max_pool2d(plane, 2, 1), self.detail(plane)], 1))
        columns = functional.avg_pool2d(self.blocks(plane), (3, 2))

        narrow = functional.silu(self.narrow(columns))
        local = narrow + functional.silu(self.near(narrow))
        frames = self.along(local[:, :, 0].transpose(1, 2))
        skipped = functional.silu(self.skip(columns))[:, :, 0].transpose(1, 2)
        return self.head(frames + skipped).float().log_softmax(-1)


def load_published(network: Recogniser, published: bytes) -> None:
    """Loads PP-OCRv6's weights, with its colours summed, its batch norms folded in and its head cut to our alphabet."""
    model = onnx.load_from_string(published)
    weights = _weights_in_order(model)
    weights[0] = weights[0].sum(1, keepdim=True)

    classes = ["\0", *model.metadata_props[0].value.splitlines(), " "]
    _load(network, weights, classes)


def load_earlier(network: Recogniser, exported: Sequence[bytes], alphabet: str) -> None:
    """Loads the mean of trained recognisers whose classes are `alphabet`."""
    earlier = Recogniser(alphabet)
    restore(earlier, exported)
    _load(network, [weight.data for weight in earlier.parameters()], list(alphabet))


@torch.no_grad()
def blend(network: Recogniser, earlier: Recogniser, share: float, alphabet: str) -> None:
    """Moves `network` a `share` of the way back to `earlier`, except in the classes that its `alphabet` lacked."""
    is_known = torch.tensor([char in alphabet for char in ALPHABET])
    for (name, weight), before in zip(network.named_parameters(), earlier.parameters()):
        rows = is_known if name.startswith("head.") else slice(None)
        weight[rows] = weight[rows].lerp(before[rows], share)


def _load(network: Recogniser, weights: list[Tensor], classes: list[str]) -> None:
    """The last two `weights` are a head for `classes`. A class that it lacks starts as its plain letter, or as #."""
    rows = [classes.index(char if char in classes else LATIN.base_of(char) or "#") for char in ALPHABET]
    is_new = torch.tensor([char not in classes for char in ALPHABET])
    weights[-2] = weights[-2][rows]
    weights[-1] = weights[-1][rows] - _NEW_CLASS_PENALTY * is_new
    for parameter, weight in zip(network.parameters(), weights, strict=True):
        parameter.data.copy_(weight.reshape(parameter.shape))


def _weights_in_order(model: onnx.ModelProto) -> list[Tensor]:
    stored = {item.name: torch.tensor(numpy_helper.to_array(item)) for item in model.graph.initializer}
    learned = {name: value for name, value in stored.items() if value.is_floating_point() and value.numel() > 1}
    weights: list[Tensor] = []
    for node in model.graph.node:
        inputs = [learned[name] for name in node.input if name in learned]
        if node.op_type == "BatchNormalization":
            gain, shift, mean, variance = inputs
            gain = gain / (variance + 1e-5).sqrt()
            kernel = weights.pop()
            weights += [kernel * gain[:, None, None, None], shift - mean * gain]
        else:
            weights += [weight.T if node.op_type == "MatMul" else weight for weight in inputs]
    return weights
