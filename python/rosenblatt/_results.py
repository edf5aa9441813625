"""What a run leaves behind, besides its weights. The native module makes these."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from ._types import Floats, Indices, Working

Outcome: TypeAlias = Literal["separated", "fitted", "not_separable", "limit"]
Finisher: TypeAlias = Literal["perceptron", "solver"]


@dataclass(frozen=True, eq=False)
class Witness:
    """Proof that no line separates two classes: a few rows whose convex hulls meet.

    Attributes
    ----------
    rows : ndarray of int
        Positions in X, from 0. There are at most ``n_features + 2``, and none is spare.
    weights : ndarray of float
        A positive weight for each. Each class's add up to 1; with no intercept, all of them do.
    point : ndarray of float
        The weighted sum of either class's rows. Empty under a rule with one score a class.
    rivals : ndarray of int
        Under a rule with one score a class, the position in ``classes_`` of the class that each
        row's own must outscore; so weighted, these demands cancel. Otherwise empty.
    multipliers : tuple of int
        Integers in exact proportion to the weights.
    """

    rows: Indices
    weights: Floats
    point: Floats
    rivals: Indices = field(repr=False)
    multipliers: tuple[int, ...] = field(repr=False)

    @cached_property
    def fractions(self) -> tuple[Fraction, ...]:
        """The weights, exactly."""
        scale = Fraction(round(self.weights.sum()), sum(self.multipliers))
        return tuple(multiplier * scale for multiplier in self.multipliers)


@dataclass(frozen=True, eq=False)
class Part:
    """The training of one line, or of all the scores of a rule with one score a class.

    Attributes
    ----------
    outcome : {"separated", "fitted", "not_separable", "limit"}
    finished_by : {"perceptron", "solver"}
    source : {"last", "best", "average", "shuffled_average", "solver"}
        Where the returned weights come from: the rule, its second run on shuffled rows, or the
        solver, which gives a separator or else a soft-margin (squared hinge) fit.
    updates, passes, checks : int
        The rule's work. The solver's is never counted.
    scale : float
        The factor that made this class's scores comparable with the others', or 1.
    witness : Witness or None
        The proof, when the outcome is ``"not_separable"``.
    diverged : bool
        Whether too large a step carried the weights away.
    working : dict or None
        On a small table, what a student would write out. Exact numbers are ``Fraction`` objects.
    """

    outcome: Outcome
    finished_by: Finisher
    source: Literal["last", "best", "average", "shuffled_average", "solver"]
    updates: int
    passes: int
    checks: int
    scale: float
    witness: Witness | None
    diverged: bool = False
    working: Working | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class Trace:
    """Every update of a run. Each array has one entry for the start and one for each update.

    Classes that are trained against the rest follow one another, each with its own start.

    Attributes
    ----------
    part : ndarray of int
        The position in ``parts_`` of the line being trained.
    updates, passes, checks : ndarray of int
        That line's counts so far; 0 at its start.
    row : ndarray of int
        The position in X of the row that was corrected for, or -1 at a start. The batch rule
        corrects for many: this is the first, and :meth:`mistakes` gives them all.
    step : ndarray of shape (n_entries, 1) or (n_entries, n_weights)
        The step used; 0 at a start.
    weights : ndarray of shape (n_entries, n_weights)
        The weights afterwards, the intercept first if there is one. Under a rule with one score a
        class, each class's in turn. Under a kernel other than ``"linear"``, the intercept and then
        alpha times the class's sign for each row that has weight.
    working : dict of dict
        By entry, what a student would write out for it, if the table is small and the method works
        in fractions.
    """

    part: Indices
    updates: Indices
    passes: Indices
    checks: Indices
    row: Indices
    step: Floats
    weights: Floats
    _mistakes: Indices = field(repr=False)
    _sizes: Indices = field(repr=False)
    working: dict[int, Working] | None = field(default=None, repr=False)

    @cached_property
    def _ends(self) -> Indices:
        return np.cumsum(self._sizes)

    def __len__(self) -> int:
        return len(self.updates)

    def mistakes(self, entry: int) -> Indices:
        """Return the positions in X of all the rows that one entry corrected for."""
        end = self._ends[entry]
        return self._mistakes[end - self._sizes[entry] : end]
