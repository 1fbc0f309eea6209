"""`aecheck relu`."""

from typing import Annotated

import typer

from aecheck.cli.common import AsJson, Exit, TimeLimit, finish

_EXITS = {"proved": Exit.ESTABLISHED, "refuted": Exit.REFUTED, "unknown": Exit.UNDECIDED}


def command(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL.npz",
            help="Arrays encoder (p×n), decoder (n×p) and, if used, encoder_bias and decoder_bias.",
        ),
    ],
    box: Annotated[
        tuple[str, str],
        typer.Option(metavar="LOW HIGH", help="Each is one number, or one per input with commas."),
    ],
    epsilon: Annotated[
        str, typer.Option(metavar="E", help="The bound, such as 0.01 or 1/3. It is read exactly.")
    ],
    norm: Annotated[
        str,
        typer.Option(
            metavar="l2|linf", help="Squared Euclidean error, or the largest of any coordinate."
        ),
    ] = "l2",
    time_limit: TimeLimit = 60,
    as_json: AsJson = False,
) -> None:
    """Prove or refute an error bound for a ReLU autoencoder.

    Also counts the model's linear regions inside the box, exactly.
    """
    from aecheck.api.relu import relu

    result = relu(model, box, epsilon, norm=norm, time_limit=time_limit, keep_on_interrupt=True)
    finish(as_json, result.to_json(), result.__str__, _EXITS[result.verdict])
