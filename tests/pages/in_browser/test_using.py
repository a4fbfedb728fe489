"""The pages as people use them, on a wide screen and on a phone."""

import invented
import pytest
from playwright.sync_api import expect

import stylo_core as stylo
from benchmarks.browser import go, move, thumb
from benchmarks.wire import tab_at

from .acting import cell, changing_address, needs_chromium, open_page, saved, says, upload

pytestmark = needs_chromium
HOSTILE = "=**B** <img src=x> [l](x.y) :smile: www.a.org $x$"
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
CONTRAST = """caption => {
    const channels = (element, property) => getComputedStyle(element)[property].match(/[\\d.]+/g).map(Number);
    const paper = channels(caption.closest('[data-testid=stSidebar], [data-testid=stApp]'), 'backgroundColor');
    const opacity = Number(getComputedStyle(caption).opacity);
    const ink = channels(caption, 'color').map((value, at) => opacity * value + (1 - opacity) * paper[at]);
    const linear = value => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    return Math.max(light(ink) / light(paper), light(paper) / light(ink));
}"""


def test_sliders_redraw_and_the_link_restores_them(visit, url):
    page = visit()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    go(page, f"{url}/Feature_lab")
    for label, key in (("n range", "ArrowRight"), ("Topics", "ArrowLeft"), ("Segment size", "ArrowLeft")):
        expect(page.get_by_test_id("stSlider").filter(has_text=label)).to_be_in_viewport()
        move(page, label, key)
    commands = page.get_by_test_id("stCode").all_inner_texts()
    assert "char:3-6 --segment 750" in commands[0] and "topics:20" in commands[1]
    expect(page.get_by_role("heading", name="characters 3–6")).to_have_count(1)
    expect(go(visit(), page.url).get_by_test_id("stCode")).to_have_text(commands)
    assert b"char:3-6" in saved(page, "CSV") and b"<svg" in saved(page, "SVG")
    assert not [request for request in requests if not request.startswith((url, "data:", "blob:"))]
    expect(go(page, f"{url}/Feature_lab?segment=7").get_by_test_id("stToast")).to_contain_text("Segment size")


def test_a_move_during_another_leaves_no_panel_behind(page, url):
    go(page, f"{url}/Feature_lab?segment=150&n_char=1&n_char=7")
    for label, key in (("Segment size", "ArrowLeft"), ("n range", "ArrowRight"), ("Topics", "ArrowRight")):
        before = page.evaluate("location.href")
        thumb(page, label).press(key)
        page.wait_for_function("before => location.href !== before", arg=before)
    expect(page.get_by_test_id("stCode")).to_contain_text(["char:1-8 --segment 100", "topics:30 --segment 100"])
    expect(page.get_by_role("heading", name="characters 1–8")).to_have_count(1)


def test_an_upload_is_scored_as_its_files_are_and_a_stranger_sees_none_of_it(visit, url, tmp_path):
    texts = {"Zed" + file: text for file, text in invented.files(3, 2, 2000).items()}
    page = visit()
    upload(page, url, texts | {"broken.docx": "junk"})
    says(page, "6 works by 3 authors")
    expect(page.get_by_test_id("stAlert")).to_contain_text("broken.docx")
    open_page(page, "Feature lab")
    score = stylo.evaluate(stylo.load(invented.write(tmp_path, texts)), features="char:3-5")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{score.accuracy:.1%}")
    stranger = go(visit(), page.url)
    assert "corpus=my-upload" in page.url
    assert "Zed" not in stranger.content() and "my-upload" not in stranger.inner_text("body")


def test_labels_and_texts_stay_text(page, url):
    texts = invented.files(3, 2, 2000)
    table = "\n".join(["file,author", *(f"{file},{HOSTILE if file < 'B' else file[:5]}" for file in texts)])
    upload(page, url, texts | {"metadata.csv": table, "mystery.txt": invented.prose(0, 9, 1000) + " " + HOSTILE})
    for path in ("Attribute?", "Feature_lab?ngrams_tab=Map&", "Corpus?tab=Keywords&", "Corpus?tab=Who+is+near+whom&"):
        main = go(page, f"{url}/{path}corpus=my-upload").get_by_test_id("stAppViewContainer")
        page.wait_for_function(
            "text => document.body.textContent.replaceAll('\\u2060', '').includes(text)"
            " || Array.from(document.querySelectorAll('input')).some(input => input.value === text)",
            arg=HOSTILE,
        )
        assert not main.locator("img, a[href*='x.y'], a[href*='a.org'], .katex, strong:text-is('B')").count()
    assert b"'=**B**" in saved(page, "CSV")


def test_a_cell_of_the_comparison_opens(page, url):
    go(page, f"{url}/Model_comparison?sets=Words+1–2&models=Ridge&models=Naive+Bayes")
    x, y = cell(page, 0, 2)
    with changing_address(page):
        page.mouse.click(x, y, delay=50)
    expect(page.get_by_test_id("stCode").last).to_contain_text("--model bayes")
    assert "cell_model=Naive" in page.url


def test_on_a_phone_the_menu_closes_and_every_slider_is_in_reach(visit, url):
    page = go(visit(**PHONE), url)
    page.get_by_test_id("stExpandSidebarButton").click()
    open_page(page, "Feature lab")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    for label in ("n range", "Segment size", "Topics"):
        expect(page.get_by_test_id("stSlider").filter(has_text=label)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_captions_have_the_contrast_that_wcag_asks_for(visit, url, scheme):
    page = go(visit(color_scheme=scheme), url)
    for place in ("stSidebar", "stMain"):
        assert page.get_by_test_id(place).get_by_test_id("stCaptionContainer").last.evaluate(CONTRAST) >= 4.5


def test_the_benchmarks_visitor_without_a_browser_moves_the_real_sliders(url):
    with tab_at(url, "Feature_lab", corpus="novels") as tab:
        assert tab.room("n range") == (2, 3)
        tab.jump("n range", -1)
        tab.jump("Segment size", -2)
    assert "--features char:3-4 --segment 500" in tab.commands[0] and not tab.faults
