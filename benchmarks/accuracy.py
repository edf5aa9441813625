"""Held-out accuracy with no options, against scikit-learn's default."""

import numpy as np
from measure import print_header, print_row
from sklearn import datasets
from sklearn.linear_model import Perceptron as Theirs
from sklearn.model_selection import StratifiedShuffleSplit

from rosenblatt import Perceptron


def accuracy() -> None:
    """Held-out accuracy with no options: mean and lowest over twenty 70:30 splits"""
    print_header("Data", "Rows", "Rosenblatt", "scikit-learn", "Largest deficit")
    for name in ("iris", "wine", "breast_cancer", "digits"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        for order in ("shuffled", "sorted by class"):
            scores = []
            splits = StratifiedShuffleSplit(20, test_size=0.3, random_state=0).split(X, y)
            for train, test in splits:
                rows = train if order == "shuffled" else train[np.argsort(y[train], kind="stable")]
                models = [model().fit(X[rows], y[rows]) for model in (Perceptron, Theirs)]
                scores.append([model.score(X[test], y[test]) for model in models])
            ours, theirs = np.transpose(scores)
            summaries = [f"{each.mean():.3f}, {each.min():.3f}" for each in (ours, theirs)]
            deficit = max((theirs - ours).max(), 0)
            print_row(name.replace("_", " "), order, *summaries, f"{deficit:.3f}")
