"""What a user does in the playground."""

from playwright.sync_api import expect

PICTURE = ".rb-boundary > svg"
SEPARABLE = "The data is linearly separable."
NOT_SEPARABLE = "The data is not linearly separable."
PLANE = "feature=u&feature=v"

expect.set_options(timeout=20_000)


def settle(page):
    expect(page.locator(":is(#stage, #data)[aria-busy=true]")).to_have_count(0)


def go(page, fragment):
    """Opens another address in the same page, which is quicker than a new page."""
    page.evaluate("(fragment) => { location.hash = fragment; }", fragment)
    settle(page)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def type_samples(page, text):
    page.locator("#typing").evaluate("(details) => { details.open = true; }")
    page.locator("#text").fill(text)
    press(page, "Use these samples")


def open_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    settle(page)


def marks(page):
    """How many samples of each class are drawn while there is no run."""
    settle(page)
    return [path.get_attribute("d").count("M") for path in page.locator(".samples path").all()]


def place(page, x, y):
    """Where on the screen a pair of values lies."""
    settle(page)
    page.locator(PICTURE).scroll_into_view_if_needed()
    return page.locator(PICTURE).evaluate(
        """(svg, [u, v]) => {
            const { frame, x, y } = JSON.parse(svg.parentElement.dataset.axes);
            const at = new DOMPoint(
                frame.left + (u - x.low) / (x.high - x.low) * (frame.right - frame.left),
                frame.bottom - (v - y.low) / (y.high - y.low) * (frame.bottom - frame.top),
            ).matrixTransform(svg.getScreenCTM());
            return [at.x, at.y];
        }""",
        [x, y],
    )


def click(page, x, y, **options):
    page.mouse.click(*place(page, x, y), **options)
    settle(page)


def rows(page):
    settle(page)
    return page.locator("#text").input_value().splitlines()[1:]


def download(page, button, folder):
    with page.expect_download(timeout=120_000) as saved:
        page.locator(button).click()
    path = folder / saved.value.suggested_filename
    saved.value.save_as(path)
    return path
