"""Checks that every page of ours must pass in the browser."""

from axe_playwright_python.sync_playwright import Axe

ACTIVE = (
    "<script>window.ran = 1</script> <img src=picture.png onerror='window.ran = 1'> "
    r"![a](picture.png) $\text{<img src=picture.png onerror='window.ran = 1'>}$"
)


def assert_accessible(page):
    """No axe violation and no sideways scrolling: wide and light, then narrow and dark."""
    assert page.evaluate("document.compatMode") == "CSS1Compat"
    for width, scheme in [(1200, "light"), (360, "dark")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def assert_inert(page):
    """`ACTIVE` is on the page as text, and none of it became an element."""
    assert "<script>window.ran = 1</script>" in page.text_content("main")
    assert page.locator("main script, main img:not([src^='data:'])").count() == 0
    assert page.evaluate("window.ran") is None
