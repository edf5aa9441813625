"""Editing, typing and opening samples in the playground."""

import pytest
from playing import (
    NOT_SEPARABLE,
    PICTURE,
    PLANE,
    SEPARABLE,
    click,
    download,
    go,
    marks,
    open_file,
    place,
    press,
    rows,
    settle,
    type_samples,
)
from playwright.sync_api import expect


def test_samples_are_added_and_deleted_and_back_undoes(play):
    page = play()
    click(page, 0.2, 0.5)
    page.get_by_label("adds class 2").check()
    click(page, 0.8, 0.5)
    assert rows(page)[4:] == ["0.2,0.5,1", "0.8,0.5,2"]
    click(page, 0, 0, button="right")
    page.get_by_label("deletes").check()
    click(page, 1, 1)
    assert rows(page) == ["0,1,1", "1,0,2", "0.2,0.5,1", "0.8,0.5,2"]
    page.go_back()
    expect(page.locator("#text")).to_have_value(
        "x1,x2,class\n0,1,1\n1,0,2\n1,1,2\n0.2,0.5,1\n0.8,0.5,2\n"
    )


def test_a_set_can_be_begun_from_nothing(play):
    page = play()
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#verdict b")).to_have_text("There are no samples yet.")
    click(page, 1, 2)
    page.get_by_label("adds class 2").check()
    click(page, -2, -1)
    assert rows(page) == ["1,2,1", "-2,-1,2"]
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)


@pytest.mark.parametrize("settings", ["", "max-updates=20"])
def test_dragging_into_the_other_class_flips_the_verdict_before_letting_go(play, settings):
    page = play(settings)
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    target = place(page, 1.3, 0.5)
    page.mouse.move(*place(page, 0, 0))
    page.mouse.down()
    page.mouse.move(*target, steps=8)
    expect(page.locator("#verdict b")).to_have_text(NOT_SEPARABLE)
    page.mouse.up()
    assert rows(page)[0] == "1.3,0.5,1"
    assert place(page, 1.3, 0.5) == pytest.approx(target, abs=0.5), "the picture holds still"
    for key in ("Convex hull (+)", "Convex hull (−)", "Witness rows", "Point in both hulls"):
        expect(page.locator(PICTURE)).to_contain_text(key)
    expect(page.locator("#proof")).not_to_be_empty()
    page.locator("#runs").scroll_into_view_if_needed()
    expect(page.locator("#verdict")).to_be_in_viewport()


def test_n_finds_samples_that_coincide(play):
    page = play(f"{PLANE}&class=a&class=b&rows=0,0,0;1,1,0;0,0,0;3,1,1")
    page.locator(PICTURE).focus()
    found = []
    for _ in range(5):
        page.keyboard.press("n")
        found.append(page.locator("#cursor-status").text_content().split()[1])
    assert found == ["1", "2", "3", "4", "1"]


def test_the_keyboard_alone_adds_moves_and_deletes(play):
    page = play()
    page.locator("#fit").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert rows(page)[4] == "0.5,0.5,1"
    expect(page.locator(".cursor")).to_be_visible()
    for key in ("n", "Enter", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert rows(page)[0] == "0.01,0.01,1"
    for key in ("n", "Delete"):
        page.keyboard.press(key)
    assert rows(page) == ["0.01,0.01,1", "1,0,2", "1,1,2", "0.5,0.5,1"]


def test_a_file_opens_as_the_command_reads_it(play):
    page = play()
    lines = ["密度;<b>;a&b;好瓜", "0,7;0,4;1;是", "0,6;?;2;是", "0,2;0,1;5;否", "0,3;0,2;3;否"]
    open_file(page, "瓜.csv", "\r\n".join(lines).encode("gbk"))
    expect(page.get_by_role("alert")).to_contain_text("“Missing values: drop”")
    page.locator("#reading-missing").select_option("drop")
    expect(page.locator("#runs")).to_contain_text("瓜.csv (3 samples)")
    expect(page.locator("#across option")).to_have_text(["密度", "<b>", "a&b"])
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Keep these two").click()
    assert rows(page) == ["0.7,0.4,是", "0.2,0.1,否", "0.3,0.2,否"]
    expect(page.locator(PICTURE)).to_contain_text("<b>")


def test_samples_can_be_typed(play):
    page = play()
    type_samples(page, "3\t3\t+1\n4\t3\t+1\n1\t1\t-1\n")
    expect(page.locator("#verdict span")).to_contain_text("7 updates")
    type_samples(page, "(1/3,0) (0.2,1/2)\n(-6/7,2)")
    click(page, 0.5, 1.5)
    assert rows(page) == ["1/3,0,1", "0.2,0.5,1", "-6/7,2,2", "0.5,1.5,1"]
    # The nearest doubles of these three are not in line.
    type_samples(page, "(0,0) (1,3)\n(1/3,1)")
    expect(page.locator("#verdict b")).not_to_have_text(SEPARABLE)


def test_pasted_cells_are_read_or_get_advice_that_the_page_can_follow(play):
    page = play()
    type_samples(page, page.locator("#text").input_value() + "2\t0.5\t2\n")
    assert rows(page)[4:] == ["2,0.5,2"]
    type_samples(page, "1\t2\ta\n3\t\ta\n5\t6\tb\n7\t9\tb\n")
    expect(page.get_by_role("alert")).to_contain_text("“Missing values: drop”")
    page.locator("#reading-missing").select_option("drop")
    assert rows(page) == ["1,2,a", "5,6,b", "7,9,b"]


def test_the_text_box_keeps_the_order_of_the_classes(play):
    page = play(f"{PLANE}&class=1&class=2&rows=2,1,1;0,0,0")
    address, result = page.url, page.locator("#runs").text_content()
    type_samples(page, page.locator("#text").input_value())
    assert (page.url, page.locator("#runs").text_content()) == (address, result)
    type_samples(page, page.locator("#text").input_value() + "3,3,2\n")
    assert "class=1&class=2&rows=2,1,1;0,0,0;3,3,1" in page.url


def test_nothing_typed_or_added_is_lost(play):
    page = play()
    page.get_by_text("Type or paste samples").click()
    page.locator("#text").fill("half a tab")
    page.locator("#set-step").press_sequentially("0.25")
    page.reload()
    expect(page.locator("#command")).to_contain_text("--step 0.25")
    expect(page.locator("#text")).to_have_value("half a tab")
    page.go_back()
    expect(page.locator("#command")).to_have_text("rosenblatt train square")

    open_file(page, "own.csv", b"u,v,kind\n0,0,a\n1,0,a\n4,4,b\n")
    click(page, 2, 1)
    click(page, 0, 0, button="right")
    page.get_by_text("Reading options").click()
    page.locator("#reading-positive").fill("b")
    page.keyboard.press("Enter")
    expect(page.locator("#command")).to_contain_text("--positive b")
    assert rows(page) == ["1,0,a", "4,4,b", "2,1,a"]
    page.locator("#reading-ignore").fill("v")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no place for your edits")
    assert rows(page) == ["1,0,a", "4,4,b", "2,1,a"]


def test_a_class_with_no_samples_is_not_trained(play, assert_command_agrees):
    page = play("data=three")
    press(page, "Clear")
    click(page, 1, 2)
    expect(page.locator("#verdict b")).to_have_text("There is only one class so far.")
    expect(page.locator("#command")).to_be_hidden()
    page.get_by_label("adds class 2").check()
    click(page, -2, -1)
    expect(page.locator("#runs")).to_contain_text("otherwise class 2")
    assert_command_agrees(page)


def test_under_a_wrong_setting_the_present_samples_are_drawn_and_saved(play, tmp_path):
    page = play("step=0")
    click(page, 0.2, 0.5)
    page.reload()
    assert marks(page) == [3, 2]
    assert download(page, "#save-data", tmp_path).read_text().endswith("\n0.2,0.5,1\n")
    open_file(page, "own.csv", b"u,v,kind\n0,0,a\n4,4,b\n")
    assert (marks(page), rows(page)) == ([1, 1], ["0,0,a", "4,4,b"])
    assert download(page, "#save-data", tmp_path).read_text() == "u,v,class\n0,0,a\n4,4,b\n"
    press(page, "Download the figure")
    expect(page.locator("#download-message")).to_contain_text("“Step”")


def test_a_ready_set_shows_what_it_says(play):
    page = play()

    def errors(name):
        press(page, name)
        found = []
        for offer in [None, *page.locator("#lesson button").all()]:
            if offer:
                offer.click()
                settle(page)
            counts = page.locator("#runs tr", has_text="Counts").locator("td").text_content()
            found.append(int(counts.split()[-2]))
        return found

    assert errors("blobs") == [0, 0, 0]
    for name, wrong in [
        ("xor", [True, False, False]),
        ("rings", [True, False, False]),
        ("outlier", [False, True, False]),
    ]:
        assert [count > 0 for count in errors(name)] == wrong, name
    _, last, *others = errors("overlap")
    assert 0 < max(others) < last
    assert errors("three")[1] == 0
    assert "not linearly separable" in go(page, "data=three").locator("#verdict b").text_content()
