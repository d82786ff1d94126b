"""Options that several commands share."""

from typing import Annotated, Literal

import typer

Lang = Annotated[Literal["vi", "ta"], typer.Option(help="The language of the text.")]
GpuId = Annotated[int, typer.Option(help="The GPU to run on, or -1 for the CPU.")]
