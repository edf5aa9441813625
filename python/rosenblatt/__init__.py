"""A scikit-learn perceptron that ends with an answer: a separating line, or proof that none exists.

>>> from rosenblatt import Perceptron, check_separable
>>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> Perceptron().fit(X, [0, 0, 0, 1]).outcome_
'separated'
>>> check_separable(X, [0, 1, 1, 0]).witness.point
array([0.5, 0.5])
"""

from . import _onnx
from ._figures import Figure, Recording, Replay
from ._kernel import KernelPerceptron
from ._native import __version__
from ._perceptron import Perceptron
from ._relatives import Adaline, Fisher, HoKashyap, LeastSquares, SoftMargin
from ._results import Part, Trace, Witness
from ._separability import Verdict, Widest, check_separable

_onnx.offer(Perceptron, Adaline, Fisher, HoKashyap, LeastSquares, SoftMargin)

__all__ = [
    "Adaline",
    "Figure",
    "Fisher",
    "HoKashyap",
    "KernelPerceptron",
    "LeastSquares",
    "Part",
    "Perceptron",
    "Recording",
    "Replay",
    "SoftMargin",
    "Trace",
    "Verdict",
    "Widest",
    "Witness",
    "__version__",
    "check_separable",
]
