"""The estimators' parameters. `scripts/parameters` writes this from the table of options."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.random import RandomState

from ._estimator import Estimator
from ._lacking import explains_lacking
from ._types import Floats


class PerceptronParameters(Estimator):
    """
    Parameters
    ----------
    rule : Literal["single", "batch"], default="single"
        Correct at each mistake, or once a pass by the sum over all mistakes.
    eta0 : float | Sequence[float] | Floats, default=1.0
        The step, such as 0.2, or one for each weight, bias first: 100,1,1.
    max_iter : int | None, default=None
        The most passes over the data.
    max_updates : int | None, default=None
        The most updates, for each class that is trained against the rest. With a limit, no solver
        runs.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    init : Sequence[float] | Floats | None, default=None
        The starting weights, bias first.
    shuffle : bool, default=False
        Shuffle the rows for each pass. The same as ``order="shuffle"``.
    order : Literal["forward", "reverse", "shuffle", "shuffle-once"], default="forward"
        The order in which the single-sample rule visits the rows.
    restart : bool, default=False
        Go back to the first row after each update.
    random_state : int | RandomState | None, default=0
        The seed of whatever is drawn at random.
    ties : Literal["mistake", "positive", "negative"], default="mistake"
        What a score of exactly 0 counts as in training. It predicts the negative class unless this
        is positive.
    margin : float, default=0.0
        A row is a mistake until its score is further than this on the right side.
    decay : Literal["exp", "inverse"] | None, default=None
        At update k, multiply the step by exp(-rate * k), or divide it by k.
    decay_rate : float, default=1.0
        The rate of exponential decay.
    min_step : float, default=0.0
        The floor under a decaying step.
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    multiclass : Literal["rest", "top", "rivals", "all"], default="rest"
        Each class against the rest; or one score a class, where a mistake lowers the top scorer,
        the classes that score at least as high as the true one, or all others.
    keep : Literal["last", "best", "average"] | None, default=None
        Return the last weights, those with the fewest errors (the pocket algorithm) or the mean. By
        default the last under a limit, and otherwise the best available.
    standardize : bool, default=False
        Correct as if each feature had mean 0 and variance 1. Weights stay in the data's units.
    degree : int, default=1
        Use every product of up to this many features.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the corrections for each class's rows. Against the rest, it acts on the class's
        own line alone.
    warm_start : bool, default=False
        Start :meth:`fit` from the weights of the last one.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    """

    @explains_lacking
    def __init__(
        self,
        *,
        rule: Literal["single", "batch"] = "single",
        eta0: float | Sequence[float] | Floats = 1.0,
        max_iter: int | None = None,
        max_updates: int | None = None,
        fit_intercept: bool = True,
        init: Sequence[float] | Floats | None = None,
        shuffle: bool = False,
        order: Literal["forward", "reverse", "shuffle", "shuffle-once"] = "forward",
        restart: bool = False,
        random_state: int | RandomState | None = 0,
        ties: Literal["mistake", "positive", "negative"] = "mistake",
        margin: float = 0.0,
        decay: Literal["exp", "inverse"] | None = None,
        decay_rate: float = 1.0,
        min_step: float = 0.0,
        arithmetic: Literal["exact", "float"] | None = None,
        multiclass: Literal["rest", "top", "rivals", "all"] = "rest",
        keep: Literal["last", "best", "average"] | None = None,
        standardize: bool = False,
        degree: int = 1,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        warm_start: bool = False,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.rule = rule
        self.eta0 = eta0
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.fit_intercept = fit_intercept
        self.init = init
        self.shuffle = shuffle
        self.order = order
        self.restart = restart
        self.random_state = random_state
        self.ties = ties
        self.margin = margin
        self.decay = decay
        self.decay_rate = decay_rate
        self.min_step = min_step
        self.arithmetic = arithmetic
        self.multiclass = multiclass
        self.keep = keep
        self.standardize = standardize
        self.degree = degree
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.trace = trace
        self.n_jobs = n_jobs


class KernelPerceptronParameters(Estimator): ...


class AdalineParameters(Estimator): ...


class LeastSquaresParameters(Estimator): ...


class HoKashyapParameters(Estimator): ...


class FisherParameters(Estimator): ...
