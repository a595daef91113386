"""The page, as a reader uses it in Chromium."""

import os
import shutil

import pytest

import subdue_dist
import treemine as trees
from tests.report.support import AWKWARD, CHINESE, HOUSES, subdue

pytestmark = pytest.mark.browser

CSS = "css selector"
QUIET = ["quic", "gpu", "background-networking", "component-update", "sync", "dev-shm-usage"]


@pytest.fixture(scope="module")
def chromium():
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver, "chromium and chromedriver must be on the PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ["--headless", "--no-first-run", *(f"--disable-{name}" for name in QUIET)]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def browser(chromium, request):
    screen = {"width": request.param, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    yield chromium
    assert chromium.execute_script("return document.documentElement.scrollWidth") <= request.param
    assert chromium.get_log("browser") == []


def shown(browser, selector):
    return [each for each in browser.find_elements(CSS, selector) if each.is_displayed()]


def names(browser):
    return [name.text for name in shown(browser, ".card .name")]


def highlighted(browser):
    nodes = browser.find_elements(CSS, "#place .node.hit")
    assert nodes[0].is_displayed()
    lines = (node.find_elements(CSS, "text") for node in nodes)
    return sorted(tuple(text.get_attribute("textContent") for text in texts) for texts in lines)


def test_filter_then_pick_a_pattern_and_see_it_highlighted(browser, tmp_path):
    result = subdue_dist.discover(HOUSES, nsubs=12)
    subdue_dist.write_html(result, tmp_path / "page.html", HOUSES)
    found = {f"Pattern {rank}": each for rank, each in enumerate(result.substructures, 1)}
    browser.get((tmp_path / "page.html").as_uri())
    assert names(browser) == list(found)

    browser.find_element(CSS, "#label").send_keys("tree")
    with_label = [name for name, each in found.items() if "tree" in each.pattern.vertices]
    assert names(browser) == with_label != list(found)
    browser.find_element(CSS, "#most").send_keys("5")
    left = [name for name in with_label if len(found[name].pattern.vertices) <= 5]
    assert names(browser) == left != with_label

    shown(browser, ".card")[-1].click()
    picked = found[left[-1]]
    assert browser.find_element(CSS, "#chosen").text == f"Where {left[-1]} occurs"
    for instance in picked.instances[:2]:
        ids = (f"#{id_}" for id_ in instance.vertices)
        assert highlighted(browser) == sorted(zip(picked.pattern.vertices, ids, strict=True))
        browser.find_element(CSS, "#next").click()
    hit, around = (browser.find_element(CSS, f"#place .{role} rect") for role in ("hit", "around"))
    widths = (each.value_of_css_property("stroke-width") for each in (hit, around))
    assert list(widths) == ["2.6px", "0.8px"]


def test_sort_and_find_awkward_labels_in_a_tree_page(browser, tmp_path):
    forest = [("big", *((label,) for label in [*AWKWARD, CHINESE]))] * 2 + [("a", ("b",))] * 3
    trees.write_html(trees.mine(forest, min_support=2).summary, tmp_path / "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    browser.find_element(CSS, "#order").send_keys("support")
    assert names(browser) == ["Pattern 2", "Pattern 1"]
    browser.find_element(CSS, "#label").send_keys("</script>")
    assert names(browser) == ["Pattern 1"]
    assert {texts[0] for texts in highlighted(browser)} > set(AWKWARD)
    browser.find_element(CSS, "#label").send_keys("?")
    assert browser.find_element(CSS, "#count").text == "No pattern matches"


def test_a_box_of_the_lattice_picks_its_concept(browser, tmp_path):
    assert subdue("cluster", HOUSES, "--html", tmp_path / "page.html") == 0
    browser.get((tmp_path / "page.html").as_uri())
    browser.find_element(CSS, ".frame.card-1").click()
    assert browser.find_element(CSS, "#chosen").text == "Where SUB_2 occurs"
