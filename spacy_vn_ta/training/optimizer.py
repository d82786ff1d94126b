"""`spacy_vn_ta.AdamW.v1`: AdamW in one pass over the weights, where thinc's Adam makes ten."""

from collections.abc import Iterator
from typing import Any

import torch
from thinc.api import Optimizer, xp2torch
from thinc.types import FloatsXd
from torch.optim.adamw import adamw


class FusedAdamW(Optimizer):
    """Clips each tensor's gradient, and averages the weights, as thinc's optimizer does."""

    def __call__(
        self, key: tuple[int, str], weights: FloatsXd, gradient: FloatsXd, *, lr_scale: float = 1.0
    ) -> tuple[FloatsXd, FloatsXd]:
        values, slope = xp2torch(weights), xp2torch(gradient)
        moments: tuple[Any, Any] = self.mom1, self.mom2
        if key not in self.mom1:
            moments[0][key], moments[1][key] = torch.zeros_like(values), torch.zeros_like(values)
        step = self.nr_update[key]
        self.nr_update[key] += 1
        flat = slope.reshape(-1)
        excess = (flat.dot(flat).sqrt() / self.grad_clip).clamp(min=1) if self.grad_clip else None
        adamw(
            [values],
            [slope],
            [moments[0][key]],
            [moments[1][key]],
            [],
            [torch.tensor(float(step), device=values.device)],
            fused=True,
            grad_scale=excess,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
            maximize=False,
        )
        slope.zero_()
        if self.averages is not None:
            if key not in self.averages:
                self.averages[key] = weights.copy()
            # The average spans about the last tenth of the steps so far.
            xp2torch(self.averages[key]).lerp_(values, 9 / (10 + step))
        return weights, gradient


def create_adamw(
    learn_rate: float | Iterator[float] = 0.003,
    weight_decay: float = 0.01,
    grad_clip: float = 5.0,
    use_averages: bool = True,
) -> Optimizer:
    return FusedAdamW(
        learn_rate,  # type: ignore[arg-type]
        L2=weight_decay,
        grad_clip=grad_clip,
        use_averages=use_averages,
    )
