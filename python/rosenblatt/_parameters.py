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
        The step, such as 0.2, or one for each weight, bias first: 100,1,1. Given none, LMS chooses
        its own.
    max_iter : int | None, default=None
        The most passes over the data.
    max_updates : int | None, default=None
        The most updates, for each class that is trained against the rest. With a limit, no solver
        runs.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    init : Sequence[float] | Floats | Literal["random"] | None, default=None
        The starting weights, bias first; or random, to have the seed draw them.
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
    margin : float, default=-0.0
        A row is a mistake until its score is further than this on the right side. The default, a
        zero with a sign, means 0, or 1 under relaxation.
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
        Use every product of up to this many features; or the degree of the kernel.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the corrections for each class's rows. Against the rest, it acts on the class's
        own line alone.
    warm_start : bool, default=False
        Start :meth:`fit` from the weights of the last one.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    method : Literal["perceptron", "absolute", "relaxation"], default="perceptron"
        Correct by the step, just often enough to put the row right, or by the step's share of the
        way to the margin.
    all_passes : bool, default=False
        Go on to the limit on passes even after a clean one.
    tol : float | None, default=None
        The perceptron ends when several passes in a row lower the mean loss by less than this; LMS
        when a pass moves the weights by less; Ho-Kashyap when every error is within it.
    early_stopping : bool, default=False
        Hold out some rows, and end when accuracy on them no longer rises by the tolerance, which is
        then 0.001 by default.
    validation_fraction : float, default=0.1
        The share of each class that early stopping holds out.
    n_iter_no_change : int, default=5
        How many passes in a row may improve by less than the tolerance before the perceptron ends.
    penalty : Literal["l1", "l2", "elasticnet"] | None, default=None
        Pull the weights toward zero at every visit to a row. No solver runs; with no limit, the
        tolerance is 0.001 by default.
    alpha : float, default=0.0001
        The strength of the penalty.
    l1_ratio : float, default=0.15
        The share of the elastic net that is L1, from 0 to 1.
    proof : Literal["auto", "exact", "quick"], default="auto"
        How to prove that no line exists: by the small witness with exact multipliers, which auto
        finds up to 512 features, or by whichever proof is quicker.
    verbose : int, default=0
        Above 0, print each pass and how the run ended, once it has.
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
        init: Sequence[float] | Floats | Literal["random"] | None = None,
        shuffle: bool = False,
        order: Literal["forward", "reverse", "shuffle", "shuffle-once"] = "forward",
        restart: bool = False,
        random_state: int | RandomState | None = 0,
        ties: Literal["mistake", "positive", "negative"] = "mistake",
        margin: float = -0.0,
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
        method: Literal["perceptron", "absolute", "relaxation"] = "perceptron",
        all_passes: bool = False,
        tol: float | None = None,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        penalty: Literal["l1", "l2", "elasticnet"] | None = None,
        alpha: float = 0.0001,
        l1_ratio: float = 0.15,
        proof: Literal["auto", "exact", "quick"] = "auto",
        verbose: int = 0,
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
        self.method = method
        self.all_passes = all_passes
        self.tol = tol
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.proof = proof
        self.verbose = verbose


class KernelPerceptronParameters(Estimator):
    """
    Parameters
    ----------
    kernel : Literal["rbf", "gauss", "linear", "poly", "hermite"], default="rbf"
        K(u, v): exp(-gamma * |u - v|^2) under either name; u.v; (1 + u.v)^degree; or the product
        over the features of sums of Hermite polynomials up to that degree.
    gamma : float | Literal["scale", "auto"], default="scale"
        For rbf. The words mean 1 / (n_features * X.var()) and 1 / n_features.
    eta0 : float, default=1.0
        The step.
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
        A row is a mistake until it is right by more than this.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    max_updates : int | None, default=None
        The most updates, for each class that is trained against the rest. With a limit, no solver
        runs.
    max_iter : int | None, default=None
        The most passes over the data.
    all_passes : bool, default=False
        Go on to the limit on passes even after a clean one.
    keep : Literal["last", "best", "average"] | None, default=None
        Return the last weights, those with the fewest errors (the pocket algorithm) or the mean. By
        default the last under a limit, and otherwise the best available.
    shuffle : bool, default=False
        Shuffle the rows for each pass. The same as ``order="shuffle"``.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the corrections for each class's rows, as in SVC. Under the linear kernel it
        acts as in Perceptron.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    degree : int, default=3
        For poly and hermite; the others ignore it.
    """

    _method = "perceptron"

    def __init__(
        self,
        *,
        kernel: Literal["rbf", "gauss", "linear", "poly", "hermite"] = "rbf",
        gamma: float | Literal["scale", "auto"] = "scale",
        eta0: float = 1.0,
        order: Literal["forward", "reverse", "shuffle", "shuffle-once"] = "forward",
        restart: bool = False,
        random_state: int | RandomState | None = 0,
        ties: Literal["mistake", "positive", "negative"] = "mistake",
        margin: float = 0.0,
        fit_intercept: bool = True,
        arithmetic: Literal["exact", "float"] | None = None,
        max_updates: int | None = None,
        max_iter: int | None = None,
        all_passes: bool = False,
        keep: Literal["last", "best", "average"] | None = None,
        shuffle: bool = False,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        trace: bool = False,
        n_jobs: int | None = None,
        degree: int = 3,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.eta0 = eta0
        self.order = order
        self.restart = restart
        self.random_state = random_state
        self.ties = ties
        self.margin = margin
        self.fit_intercept = fit_intercept
        self.arithmetic = arithmetic
        self.max_updates = max_updates
        self.max_iter = max_iter
        self.all_passes = all_passes
        self.keep = keep
        self.shuffle = shuffle
        self.class_weight = class_weight
        self.trace = trace
        self.n_jobs = n_jobs
        self.degree = degree


class AdalineParameters(Estimator):
    """
    Parameters
    ----------
    targets : float | Sequence[float] | Floats, default=1.0
        The b that the least-squares methods aim at: one positive number, or one for each row.
    rule : Literal["single", "batch"], default="single"
        Correct at each mistake, or once a pass by the sum over all mistakes.
    init : Sequence[float] | Floats | Literal["random"] | None, default=None
        The starting weights, bias first; or random, to have the seed draw them.
    eta0 : float | Sequence[float] | Floats | None, default=None
        The step, or one for each weight, bias first. By default one that converges.
    decay : Literal["exp", "inverse"] | None, default=None
        At update k, multiply the step by exp(-rate * k), or divide it by k.
    decay_rate : float, default=1.0
        The rate of exponential decay.
    min_step : float, default=0.0
        The floor under a decaying step.
    order : Literal["forward", "reverse", "shuffle", "shuffle-once"], default="forward"
        The order in which the single-sample rule visits the rows.
    random_state : int | RandomState | None, default=0
        The seed of whatever is drawn at random.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    max_updates : int | None, default=None
        The most updates, for each class that is trained against the rest. With a limit, no solver
        runs.
    max_iter : int | None, default=None
        The most passes over the data.
    tol : float | None, default=None
        The perceptron ends when several passes in a row lower the mean loss by less than this; LMS
        when a pass moves the weights by less; Ho-Kashyap when every error is within it.
    keep : Literal["last", "best", "average"] | None, default=None
        Return the last weights, those with the fewest errors (the pocket algorithm) or the mean. By
        default the last under a limit, and otherwise the best available.
    standardize : bool, default=False
        Correct as if each feature had mean 0 and variance 1. Weights stay in the data's units.
    degree : int, default=1
        Use every product of up to this many features; or the degree of the kernel.
    shuffle : bool, default=False
        Shuffle the rows for each pass. The same as ``order="shuffle"``.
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

    _method = "lms"

    def __init__(
        self,
        *,
        targets: float | Sequence[float] | Floats = 1.0,
        rule: Literal["single", "batch"] = "single",
        init: Sequence[float] | Floats | Literal["random"] | None = None,
        eta0: float | Sequence[float] | Floats | None = None,
        decay: Literal["exp", "inverse"] | None = None,
        decay_rate: float = 1.0,
        min_step: float = 0.0,
        order: Literal["forward", "reverse", "shuffle", "shuffle-once"] = "forward",
        random_state: int | RandomState | None = 0,
        fit_intercept: bool = True,
        arithmetic: Literal["exact", "float"] | None = None,
        max_updates: int | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        keep: Literal["last", "best", "average"] | None = None,
        standardize: bool = False,
        degree: int = 1,
        shuffle: bool = False,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        warm_start: bool = False,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.targets = targets
        self.rule = rule
        self.init = init
        self.eta0 = eta0
        self.decay = decay
        self.decay_rate = decay_rate
        self.min_step = min_step
        self.order = order
        self.random_state = random_state
        self.fit_intercept = fit_intercept
        self.arithmetic = arithmetic
        self.max_updates = max_updates
        self.max_iter = max_iter
        self.tol = tol
        self.keep = keep
        self.standardize = standardize
        self.degree = degree
        self.shuffle = shuffle
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.trace = trace
        self.n_jobs = n_jobs


class LeastSquaresParameters(Estimator):
    """
    Parameters
    ----------
    targets : float | Sequence[float] | Floats, default=1.0
        The b that the least-squares methods aim at: one positive number, or one for each row.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    degree : int, default=1
        Use every product of up to this many features; or the degree of the kernel.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the weights of each class's rows.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    """

    _method = "mse"

    def __init__(
        self,
        *,
        targets: float | Sequence[float] | Floats = 1.0,
        fit_intercept: bool = True,
        arithmetic: Literal["exact", "float"] | None = None,
        degree: int = 1,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.targets = targets
        self.fit_intercept = fit_intercept
        self.arithmetic = arithmetic
        self.degree = degree
        self.class_weight = class_weight
        self.trace = trace
        self.n_jobs = n_jobs


class HoKashyapParameters(Estimator):
    """
    Parameters
    ----------
    targets : float | Sequence[float] | Floats, default=1.0
        The b that the least-squares methods aim at: one positive number, or one for each row.
    init : Sequence[float] | Floats | Literal["random"] | None, default=None
        The starting weights, bias first; or random, to have the seed draw them.
    eta0 : float, default=1.0
        The step.
    random_state : int | RandomState | None, default=0
        The seed of whatever is drawn at random.
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    max_updates : int | None, default=None
        The most updates, for each class that is trained against the rest. With a limit, no solver
        runs.
    max_iter : int | None, default=None
        The most passes over the data.
    tol : float | None, default=None
        The perceptron ends when several passes in a row lower the mean loss by less than this; LMS
        when a pass moves the weights by less; Ho-Kashyap when every error is within it.
    degree : int, default=1
        Use every product of up to this many features; or the degree of the kernel.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the weights of each class's rows.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    """

    _method = "ho-kashyap"

    def __init__(
        self,
        *,
        targets: float | Sequence[float] | Floats = 1.0,
        init: Sequence[float] | Floats | Literal["random"] | None = None,
        eta0: float = 1.0,
        random_state: int | RandomState | None = 0,
        fit_intercept: bool = True,
        arithmetic: Literal["exact", "float"] | None = None,
        max_updates: int | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        degree: int = 1,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.targets = targets
        self.init = init
        self.eta0 = eta0
        self.random_state = random_state
        self.fit_intercept = fit_intercept
        self.arithmetic = arithmetic
        self.max_updates = max_updates
        self.max_iter = max_iter
        self.tol = tol
        self.degree = degree
        self.class_weight = class_weight
        self.trace = trace
        self.n_jobs = n_jobs


class SoftMarginParameters(Estimator):
    """
    Parameters
    ----------
    fit_intercept : bool, default=True
        Without a bias, the line passes through the origin.
    degree : int, default=1
        Use every product of up to this many features; or the degree of the kernel.
    class_weight : Mapping[Any, float] | Literal["balanced"] | None, default=None
        A factor on the weights of each class's rows.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    """

    _method = "soft-margin"

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        degree: int = 1,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.degree = degree
        self.class_weight = class_weight
        self.trace = trace
        self.n_jobs = n_jobs


class FisherParameters(Estimator):
    """
    Parameters
    ----------
    arithmetic : Literal["exact", "float"] | None, default=None
        As by hand, where 0.1 is one tenth, or in doubles. By default exact where it can be.
    degree : int, default=1
        Use every product of up to this many features; or the degree of the kernel.
    trace : bool, default=False
        Keep every update in ``trace_``.
    n_jobs : int | None, default=None
        The most threads to use; by default, one for each core. The result does not depend on it.
    """

    _method = "fisher"

    def __init__(
        self,
        *,
        arithmetic: Literal["exact", "float"] | None = None,
        degree: int = 1,
        trace: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.arithmetic = arithmetic
        self.degree = degree
        self.trace = trace
        self.n_jobs = n_jobs
