import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from ownhand.training.muon import Muon, orthogonalised


@settings(max_examples=20)
@given(st.integers(2, 40), st.floats(1e-4, 1e4), st.booleans())
def test_every_singular_value_comes_near_one(side, scale, is_tall):
    matrix = scale * torch.randn(side, 3 * side, generator=torch.Generator().manual_seed(side))
    matrix = matrix.T if is_tall else matrix
    result = orthogonalised(matrix)
    values = torch.linalg.svdvals(result)
    assert result.shape == matrix.shape and values.min() > 0.6 and values.max() < 1.3


def test_matrices_and_biases_both_learn_and_go_on_from_a_saved_state():
    torch.manual_seed(0)
    layer, inputs = nn.Linear(32, 32), torch.randn(256, 32)
    optimiser = Muon(layer.parameters())
    for step in range(150):
        if step == 50:
            state, optimiser = optimiser.state_dict(), Muon(layer.parameters())
            optimiser.load_state_dict(state)
        optimiser.param_groups[0]["lr"] = 0.02
        optimiser.zero_grad()
        (layer(inputs) - (inputs + 1)).square().mean().backward()
        optimiser.step()
    assert (layer.weight - torch.eye(32)).abs().max() < 0.2 and (layer.bias - 1).abs().max() < 0.2
