import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def opened(browser, report):
    """The page, offline. It must ask for nothing else, and raise no error."""
    page = browser.new_context(offline=True).new_page()
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    address = (report / "index.html").as_uri()
    page.goto(address)
    yield page
    assert (errors, requests) == ([], [address])


@pytest.fixture
def page(opened):
    opened.fill("#artist-search", "")
    opened.select_option("#artist-genre", "")
    return opened


def column(page, number):
    return page.locator(f"#artist-table td:nth-child({number})").all_text_contents()


def sort_by(page, heading):
    page.locator("#artist-table").get_by_role("button", name=heading).click()


def test_names_stay_text(page, awkward_names):
    assert page.inner_text("h1") == "R&B <now>"
    most_credited = page.locator("#top table").first.locator("td:first-child").all_text_contents()
    assert most_credited[: len(awkward_names)] == awkward_names
    assert awkward_names[0] in page.locator("#figure-degrees text").all_text_contents()
    for name in awkward_names:
        page.fill("#artist-search", name)
        assert column(page, 1) == [name]


def test_search_ignores_case_and_accents_and_says_when_it_finds_nothing(page):
    page.fill("#artist-search", " BEYONCE")
    assert column(page, 1) == ["Beyoncé"]
    page.fill("#artist-search", "no such artist")
    assert (column(page, 1), page.inner_text("#artist-range")[:9]) == ([], "No artist")


def test_numbers_sort_both_ways_with_unknown_values_last(page, catalogue):
    known = catalogue.artists["popularity"].dropna()
    for expected in known.nlargest(20), known.nsmallest(20):
        sort_by(page, "Popularity")
        assert list(map(float, column(page, 10))) == expected.tolist()


def test_a_genre_can_be_paged_through(page, catalogue):
    jazz = catalogue.artists[["jazz" in genres for genres in catalogue.artists["super_genres"]]]
    page.select_option("#artist-genre", "jazz")
    assert page.inner_text("#artist-range") == f"1–20 of {len(jazz)}"
    names = column(page, 1)
    while page.is_enabled("#artist-next"):
        page.click("#artist-next")
        names += column(page, 1)
    assert sorted(names) == sorted(jazz["name"])


@pytest.mark.parametrize("width", [340, 800, 1400])
def test_the_page_never_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
