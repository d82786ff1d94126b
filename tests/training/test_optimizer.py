import numpy as np
import torch

from spacy_vn_ta.training.optimizer import create_adamw


def test_equals_torch_s_adamw_after_clipping():
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(5, 3)).astype(np.float32)
    parameter = torch.nn.Parameter(torch.tensor(weights))
    ours = create_adamw(learn_rate=0.1, weight_decay=0.2, grad_clip=2.0)
    theirs = torch.optim.AdamW([parameter], lr=0.1, weight_decay=0.2)
    history = []
    for scale in (0.1, 10, 1, 0.01):
        gradient = rng.normal(0, scale, weights.shape).astype(np.float32)
        parameter.grad = torch.tensor(gradient)
        torch.nn.utils.clip_grad_norm_([parameter], 2.0)
        theirs.step()
        weights, gradient = ours((0, "W"), weights, gradient)
        history.append(weights.copy())
        assert not gradient.any()
    np.testing.assert_allclose(weights, parameter.detach(), atol=1e-5)
    average = ours.averages[0, "W"]
    assert (average >= np.min(history, 0)).all() and (average <= np.max(history, 0)).all()
    assert not np.allclose(average, weights)
