"""Export through skl2onnx, which converts only the classes that are registered with it.

It is optional and slow to import, so they are registered whenever the user imports it.
"""

import copy
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ._estimator import Estimator


def offer(*estimators: type[Estimator]) -> None:
    if sys.modules.get("skl2onnx"):
        _register(estimators)
    else:
        sys.meta_path.insert(0, _AfterImport("skl2onnx", lambda: _register(estimators)))


def _register(estimators: tuple[type[Estimator], ...]) -> None:
    from skl2onnx import update_registered_converter
    from skl2onnx.common.shape_calculator import calculate_linear_classifier_output_shapes as shapes

    options = {name: [False, True] for name in ("nocl", "output_class_labels", "raw_scores")}
    for estimator in estimators:
        alias = f"Rosenblatt{estimator.__name__}"
        allowed = options | {"zipmap": [False, True, "columns"]}
        update_registered_converter(estimator, alias, shapes, _convert, options=allowed)


def _convert(scope: Any, operator: Any, container: Any) -> None:
    """Make the graph that scikit-learn's perceptron would get with the same weights."""
    from skl2onnx.common.utils_classifier import get_label_classes
    from skl2onnx.operator_converters.sgd_classifier import convert_sklearn_sgd_classifier

    model = operator.raw_operator
    if model.degree != 1:
        raise ValueError(
            f"A model of degree={model.degree} cannot be exported to ONNX. Put "
            "PolynomialFeatures(include_bias=False) before it in a pipeline instead."
        )
    if getattr(model, "ties", None) == "positive" and len(model.classes_) == 2:
        raise ValueError(
            "A model with ties='positive' cannot be exported to ONNX, where a score of 0 means the "
            "negative class. Train it with another value."
        )
    twin = copy.copy(model)
    twin.coef_, twin.intercept_, *_ = model._weights()
    twin.classes_, twin.loss = get_label_classes(scope, model), "perceptron"
    operator.raw_operator = twin
    try:
        convert_sklearn_sgd_classifier(scope, operator, container)
    finally:
        operator.raw_operator = model


class _AfterImport:
    """A finder that has a function called once a certain package has been imported."""

    def __init__(self, package: str, then: Callable[[], None]) -> None:
        self.package, self.then = package, then

    def find_spec(
        self, name: str, path: Any, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.package:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later)
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_call(module: ModuleType) -> None:
                run(module)
                self.then()

            # The loader may serve other modules too.
            spec.loader = copy.copy(spec.loader)
            spec.loader.exec_module = run_and_call  # type: ignore[method-assign]
        return spec
