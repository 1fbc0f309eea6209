"""Where training puts the units' planes, on points in two and three dimensions."""

from functools import partial

import numpy as np

from aecheck.claims import Setting, Trial, experiment
from aecheck.training.coding import principal_axes
from aecheck.training.network import Network
from aecheck.training.optimise import train
from aecheck_proofs.experiments.data import gaussian, mixture
from aecheck_proofs.experiments.draw_planes import draw_planes, draw_responses
from aecheck_proofs.experiments.features import directions, opposites

_STEPS = 500


@experiment(
    id="relu.bounding-box",
    source="Johnson and Corcoran 3, Fig. 2",
    criterion="At least 90% of the points switch on all three units.",
    control="The biases are held at zero, so the planes cannot move.",
    seeds=5,
    needed=4,
    expect="observed",
)
def bounding_box(setting: Setting) -> Trial:
    """With as many ReLU units as inputs, training pushes their planes to the edge of the data."""
    rows = gaussian(setting.seed)
    network = Network((3,), hidden_bias=not setting.control)
    weights = train(network, network.initial(3, setting.seed), rows, _STEPS)
    enclosed = float((network.codes(weights, rows)[0] > 0).all(axis=1).mean())
    measures = {"share enclosed": enclosed, "loss": network.loss_and_gradient(weights, rows)[0]}
    return Trial(enclosed >= 0.9, measures, partial(draw_planes, rows, weights))


@experiment(
    id="relu.learned-pairs",
    source="Johnson and Corcoran 3.1, Fig. 4",
    criterion="Each of the six features has a partner at a cosine below -0.95.",
    control="The units are linear, so one unit covers both sides of its plane.",
    seeds=5,
    needed=4,
    expect="observed",
)
def learned_pairs(setting: Setting) -> Trial:
    """With twice as many ReLU units as inputs, training arranges them in opposite pairs."""
    rows = gaussian(setting.seed)
    network = Network((6,), "linear" if setting.control else "relu")
    weights = train(network, network.initial(3, setting.seed), rows, _STEPS)
    weakest = float(opposites(weights["encoder0"])[1].max())
    active = float((network.codes(weights, rows)[0] > 0).mean())
    measures = {"cosine of the weakest pair": weakest, "share active": active}
    return Trial(weakest < -0.95, measures, partial(draw_planes, rows, weights))


@experiment(
    id="relu.figures.sigmoid-planes",
    source="Johnson and Corcoran 3.1, Fig. 3",
    criterion=(
        "At least three of the six features lie within 25° of the data's longest axis, "
        "and at least one lies more than 65° from it."
    ),
    control="The data have the same total variance, spread equally over all directions.",
    seeds=5,
    needed=4,
    expect="not-observed",
)
def sigmoid_planes(setting: Setting) -> Trial:
    """Sigmoid units crowd along the longest axis of the data, and the rest take the others."""
    rows = gaussian(setting.seed, ((14 / 3) ** 0.5,) * 3 if setting.control else (3, 2, 1))
    network = Network((6,), "sigmoid")
    weights = train(network, network.initial(3, setting.seed), rows, _STEPS)
    cosines = np.abs(directions(weights["encoder0"]) @ principal_axes(rows)[1][0])
    along = int((cosines > np.cos(np.radians(25))).sum())
    across = int((cosines < np.cos(np.radians(65))).sum())
    measures: dict[str, float] = {"features along": along, "features across": across}
    return Trial(along >= 3 and across >= 1, measures, partial(draw_planes, rows, weights))


@experiment(
    id="relu.figures.dead-units",
    source="Johnson and Corcoran 4, Figs. 5 and 6",
    criterion=(
        "More than half of the 12 units never reach 1% of the strongest response on the data."
    ),
    control="There is no L1 penalty.",
    seeds=5,
    needed=4,
    expect="observed",
)
def dead_units(setting: Setting) -> Trial:
    """On a mixture of Gaussians, an L1 penalty silences most units of a wide ReLU layer."""
    rows = mixture(setting.seed)
    network = Network((12,), l1=0 if setting.control else 0.3)
    weights = train(network, network.initial(2, setting.seed), rows, _STEPS)
    peaks = network.codes(weights, rows)[0].max(axis=0)
    silent = int((peaks < 0.01 * peaks.max()).sum())
    return Trial(
        silent > 6, {"silent units": silent}, partial(draw_responses, rows, network, weights)
    )
