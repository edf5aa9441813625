"""What a run leaves behind, besides its weights. The native module makes these."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from ._types import Floats, Indices, Working

Outcome: TypeAlias = Literal["separated", "fitted", "not_separable", "limit"]
Finisher: TypeAlias = Literal["perceptron", "solver"]
#: Up to this many features, an exact witness takes about a second at most.
_CHEAP = 512


@dataclass(frozen=True, eq=False, repr=False)
class Witness:
    """Proof that no line separates two classes: a few rows whose convex hulls meet.

    Finding so few takes long on wide data, so the verdict may have come from a :attr:`bound`. The
    attributes are then worked out when one is first read, from a copy of the bound's rows.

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
    bound : Witness or None
        The quicker proof, if there was one. It has more rows and no multipliers, and its weights
        cancel only nearly; a rigorous bound has shown that some positive weights do so exactly.
    """

    rows: Indices
    weights: Floats
    point: Floats
    rivals: Indices = field(repr=False)
    multipliers: tuple[int, ...] = field(repr=False)
    bound: "Witness | None" = field(default=None, repr=False)

    @cached_property
    def fractions(self) -> tuple[Fraction, ...]:
        """The weights, exactly."""
        if not self.multipliers:
            raise ValueError('This witness is only a bound. Ask again with proof="exact".')
        scale = Fraction(round(self.weights.sum()), sum(self.multipliers))
        return tuple(multiplier * scale for multiplier in self.multipliers)

    def _defer(self, find: Callable[[], "Witness"], size: int) -> None:
        """Become the exact witness that `find` will return, of about `size` rows."""
        bound = replace(self)
        vars(self).clear()
        vars(self).update(bound=bound, _find=find, _is_cheap=size <= _CHEAP)

    def _without_waiting(self) -> "Witness":
        """Return this witness, or its bound if the rest would take long to work out."""
        return self.bound if self.bound and not vars(self).get("_is_cheap", True) else self

    def __repr__(self) -> str:
        shown = self._without_waiting()
        name = "Witness" if shown is self else "Witness.bound"
        return f"{name}(rows={shown.rows!r}, weights={shown.weights!r}, point={shown.point!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds no training rows.
        kept = self._without_waiting()
        return Witness, (kept.rows, kept.weights, kept.point, kept.rivals, kept.multipliers)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name in self.__dataclass_fields__ and (find := vars(self).get("_find")):
                vars(self).update(vars(find()), bound=self.bound, _find=None, _is_cheap=True)
            return object.__getattribute__(self, name)


@dataclass(frozen=True, eq=False)
class Part:
    """The training of one line, or of all the scores of a rule with one score a class.

    Attributes
    ----------
    outcome : {"separated", "fitted", "not_separable", "limit"}
    finished_by : {"perceptron", "solver"}
    source : {"last", "best", "average", "shuffled_average", "widest", "solver"}
        Where the returned weights come from: the rule; the solver's separator near the widest; or
        its soft-margin fit or proof. Only version 0.1 made a second, shuffled run.
    updates, passes, checks : int
        The rule's work. The solver's is never counted.
    scale : float
        Always 1, except in an estimator that version 0.1 fitted.
    witness : Witness or None
        The proof, when the outcome is ``"not_separable"``.
    diverged : bool
        Whether too large a step carried the weights away.
    working : dict or None
        On a small table, what a student would write out. Exact numbers are ``Fraction`` objects.
    stopped_by : {"loss", "validation", "step"} or None
        What ended the rule's work early: ``tol``, ``early_stopping``, or a step that died away.
    """

    outcome: Outcome
    finished_by: Finisher
    source: Literal["last", "best", "average", "shuffled_average", "widest", "solver"]
    updates: int
    passes: int
    checks: int
    scale: float
    witness: Witness | None
    diverged: bool = False
    working: Working | None = field(default=None, repr=False)
    stopped_by: Literal["loss", "validation", "step"] | None = None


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
