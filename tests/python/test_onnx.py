"""Export through skl2onnx, checked by running the result."""

import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from skl2onnx import to_onnx
from sklearn import datasets, linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rosenblatt import Adaline, Fisher, HoKashyap, LeastSquares, Perceptron, SoftMargin

X, y = datasets.load_wine(return_X_y=True)
X = X.astype(np.float32)


def run(model, rows=X, **options):
    graph = to_onnx(model, rows[:1], **options).SerializeToString()
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    return [output.name for output in session.get_outputs()], session.run(None, {"X": rows})


@pytest.mark.parametrize(
    "labels", [y, y == 1, np.array(["c", "a", "b"])[y]], ids=["3", "2", "text"]
)
@pytest.mark.parametrize("kind", [Perceptron, Adaline, Fisher, HoKashyap, LeastSquares, SoftMargin])
def test_a_pipeline_predicts_the_same(kind, labels):
    pipeline = make_pipeline(StandardScaler(), kind()).fit(X, labels)
    np.testing.assert_array_equal(run(pipeline)[1][0], pipeline.predict(X))


@pytest.mark.parametrize("options", [None, {"zipmap": False}, {"nocl": True}], ids=str)
@pytest.mark.parametrize("labels", [y + 5, y % 2], ids=["3", "2"])
def test_the_outputs_are_those_of_scikit_learn(labels, options):
    rows = X.astype(float)
    ours = Perceptron(penalty="l1").fit(rows, labels).sparsify()
    theirs = linear_model.Perceptron(penalty="l1", shuffle=False).fit(rows, labels)
    np.testing.assert_equal(run(ours, options=options), run(theirs, options=options))


@pytest.mark.parametrize("parameters", [{"degree": 2}, {"ties": "positive"}], ids=str)
def test_what_would_predict_otherwise_is_refused(parameters):
    with pytest.raises(ValueError, match="cannot be exported to ONNX"):
        run(Perceptron(max_iter=1, **parameters).fit(X, y % 2))


@pytest.mark.parametrize("first", ["skl2onnx", "rosenblatt"])
def test_either_may_be_imported_first(first):
    script = f"""
import sys, {first}
assert ("skl2onnx" in sys.modules) == {first == "skl2onnx"}
import numpy, rosenblatt
model = rosenblatt.Perceptron().fit([[0], [1]], [0, 1])
import skl2onnx
skl2onnx.to_onnx(model, numpy.zeros((1, 1), "f4"))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
