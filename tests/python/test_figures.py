"""Figures and replays, as a notebook shows them."""

from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from rosenblatt import Perceptron


def words(figure):
    return "".join(ElementTree.fromstring(figure._repr_svg_()).itertext())


@pytest.fixture
def run(square):
    X, _ = square
    return Perceptron().record(pd.DataFrame(X, columns=["<b>", "a&b"]), ["左", "左", "右", "右"])


def test_recording_is_fitting(fruit, assert_same_weights):
    model = Perceptron(eta0=[100, 1, 1], trace=True)
    run = model.record(*fruit)
    assert_same_weights(model, Perceptron(eta0=[100, 1, 1]).fit(*fruit))
    assert len(model.trace_) == 1104
    before = run.boundary().svg
    fruit[0][:] = 0
    assert run.boundary().svg == before


def test_recording_class_weights(grid, assert_same_weights):
    X, y = grid(columns=2, classes=3)
    model, plain = (Perceptron(max_iter=2, class_weight={0: 0, 1: 3}) for _ in range(2))
    assert words(model.record(X, y).history())
    assert_same_weights(model, plain.fit(X, y))


def test_figures_carry_the_users_names(run):
    assert all(name in words(run.boundary()) for name in ["<b>", "a&b", "左", "右"])
    assert "解区" in words(run.weight_space(lang="zh"))
    assert run.history(lang="en").caption != run.history(lang="zh").caption


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.svg", b"<"),
        ("a.pdf", b"%PDF"),
        ("a.PNG", b"\x89PNG"),
        ("a.gif", b"GIF8"),
        ("a.html", b"<!doctype"),
    ],
)
def test_saving(name, start, run, tmp_path):
    run.boundary().save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_refusals(run, square, tmp_path):
    with pytest.raises(ValueError, match=r"use \.svg"):
        run.boundary().save(tmp_path / "a.tiff")
    assert not list(tmp_path.iterdir())
    with pytest.raises(ValueError, match="kind is 'pie'"):
        run.replay("pie")
    with pytest.raises(ValueError, match="nothing to draw from update 500"):
        Perceptron().record(*square, updates=(500, 600))


def test_replays_share_a_page(run, xor, visit, tmp_path):
    outputs = [run, Perceptron().record(*xor).replay("boundary", lang="en")]
    notebook = tmp_path / "notebook.html"
    cells = "".join(output._repr_html_() for output in outputs)
    notebook.write_text(f'<meta charset="utf-8">{cells}', "utf-8")
    page = visit(notebook)
    first, second = (frame.locator("input[type=range]").first for frame in page.frames[1:])
    untouched, end = first.input_value(), second.input_value()
    page.frames[2].get_by_role("button", name="Step back").click()
    expect(second).not_to_have_value(end)
    assert first.input_value() == untouched
    for frame in page.frames[1:]:
        frame.wait_for_function("Math.abs(innerHeight - document.documentElement.offsetHeight) < 3")
