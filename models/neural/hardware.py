"""Where a network runs, and how much it is given at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def half_precision() -> torch.autocast:
    """Trains two to four times faster on hardware made for bfloat16, and far slower on the rest."""
    kind = device().type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(kind, dtype=torch.bfloat16, enabled=native)


def tokens_at_once() -> int:
    """This bounds memory. A CPU is also fastest while a batch fits its cache."""
    return 2048 if device().type == "cpu" else 8192


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Batches of rows of like length, so that little is padding, each within `budget` where one row allows it."""
    batch: list[int] = []
    for row in np.argsort(lengths, kind="stable").tolist():
        if batch and lengths[row] * (len(batch) + 1) > budget:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
