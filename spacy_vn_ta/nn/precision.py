"""Which number format to use, and keeping torch's threads safe in forked processes."""

import os
from functools import cache, partial

import torch
from torch import Tensor

# OpenMP's threads do not survive a fork: a child that tried to use them would hang.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Only a CPU with bfloat16 instructions gains; without them it is emulated, and slower."""
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.cpu._is_avx512_bf16_supported()
    )


def repeatable_linear(inputs: Tensor, weight: Tensor) -> Tensor:
    """`inputs @ weight.T`, where in prediction a row's result does not depend on the other rows.

    The order of a matrix product's sums varies with its size. Summing in float64 hides that.
    """
    if torch.is_inference_mode_enabled():
        return (inputs.double() @ weight.double().T).float()
    return inputs @ weight.T
