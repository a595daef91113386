"""The page, as a reader uses it in Chromium."""

import os
import shutil

import pytest

import subdue_dist
import treemine as trees
from tests.report.support import AWKWARD, CHINESE, HOUSES, subdue, treemine, two_classes

pytestmark = pytest.mark.browser

CSS = "css selector"
TAB, ENTER, LEFT, RIGHT, DOWN = "\ue004", "\ue007", "\ue012", "\ue014", "\ue015"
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


def text(browser, selector):
    return browser.find_element(CSS, selector).text


def press(browser, *keys):
    for key in keys:
        browser.switch_to.active_element.send_keys(key)


def boxes(browser, selector):
    script = (
        "return [...document.querySelectorAll(arguments[0])].map(e => e.getBoundingClientRect())"
    )
    return browser.execute_script(script, selector)


def view(browser):
    """All that the reader has chosen, as the page shows it."""
    return browser.execute_script("""
        const all = (selector) => [...document.querySelectorAll(selector)];
        return [
            all("#controls input, #controls select").map((each) => each.value),
            all(".card:not([hidden]) .name").map((each) => each.textContent),
            all("#chosen, #position").map((each) => each.textContent),
        ]""")


@pytest.fixture(scope="module")
def houses(tmp_path_factory):
    path = tmp_path_factory.mktemp("houses") / "page.html"
    assert subdue(HOUSES, "--nsubs", 12, "--html", path) == 0
    return path.as_uri()


@pytest.fixture
def visit(browser, tmp_path):
    def run_and_open(program, *arguments, status=0):
        assert program(*arguments, "--html", tmp_path / "page.html") == status
        browser.get((tmp_path / "page.html").as_uri())

    return run_and_open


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
    browser.find_element(CSS, "[value=close]").click()
    for instance in picked.instances[:2]:
        ids = (f"#{id_}" for id_ in instance.vertices)
        assert highlighted(browser) == sorted(zip(picked.pattern.vertices, ids, strict=True))
        browser.find_element(CSS, "#next").click()
    hit, around = (browser.find_element(CSS, f"#place .{role} rect") for role in ("hit", "around"))
    widths = (each.value_of_css_property("stroke-width") for each in (hit, around))
    assert list(widths) == ["2.6px", "0.8px"]


def test_sort_and_find_awkward_labels_in_a_tree_page(browser, tmp_path):
    forest = [("big", *((label,) for label in [*AWKWARD, CHINESE]))] * 2 + [("a", ("b",))] * 3
    forest += [("c", ("d",))] * 2
    trees.write_html(trees.mine(forest, min_support=2).summary, tmp_path / "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    browser.find_element(CSS, "#order").send_keys("support")
    assert names(browser) == ["Pattern 2", "Pattern 1", "Pattern 3"]
    browser.find_element(CSS, "#label").send_keys("</script>")
    assert names(browser) == ["Pattern 1"]
    browser.find_element(CSS, "[value=close]").click()
    assert {texts[0] for texts in highlighted(browser)} > set(AWKWARD)
    browser.find_element(CSS, "[value=outline]").click()
    assert {label.text for label in shown(browser, ".row .label")} > set(AWKWARD)
    browser.find_element(CSS, "#label").send_keys("?")
    assert text(browser, "#unmatched") == "None of the patterns matches. Show all"


def test_reload_back_and_a_shared_link_give_the_same_view(browser, houses):
    browser.get(houses)
    views = [view(browser)]
    browser.find_element(CSS, "#label").send_keys("tree")
    views.append(view(browser))
    browser.find_element(CSS, "#order").send_keys("s")
    views.append(view(browser))
    shown(browser, ".card")[1].click()
    browser.find_element(CSS, "#next").click()
    last, link = view(browser), browser.current_url
    assert last[0] == ["tree", "", "", "", "smallest first"] and last[2][1].startswith("2 of ")
    assert len({str(each) for each in [*views, last]}) == 4
    browser.refresh()
    assert view(browser) == last
    browser.get("about:blank")
    for expected in [last, *reversed(views)]:
        browser.back()
        assert view(browser) == expected
    browser.get("about:blank")
    browser.get(link)
    assert view(browser) == last
    browser.get(f"{houses}#pattern=99&occurrence=x&view=none")
    assert view(browser) == views[0]


def test_the_keyboard_reaches_next_which_stays_put(browser, houses):
    browser.get(houses)
    browser.execute_script("document.getElementById('order').focus()")
    press(browser, TAB, DOWN, RIGHT)
    assert text(browser, "#chosen") == "Where Pattern 2 occurs"
    assert text(browser, "#position").startswith("2 of ")
    press(browser, LEFT, TAB, TAB)
    assert browser.switch_to.active_element.get_attribute("id") == "next"
    place = boxes(browser, "#next")
    for number in range(2, 5):
        press(browser, ENTER)
        assert text(browser, "#position").startswith(f"{number} of ")
        assert boxes(browser, "#next") == place


def test_the_panel_follows_the_list_and_labels_are_told_apart(browser, houses):
    browser.get(houses)
    browser.find_element(CSS, "#order").send_keys("s")
    assert (
        text(browser, "#chosen") == f"Where {names(browser)[0]} occurs" != "Where Pattern 1 occurs"
    )
    browser.get(f"{houses}#label=on")
    assert "“on” is an edge label." in text(browser, "#unmatched")
    browser.get(f"{houses}#edge=on")
    assert names(browser)


def test_a_filter_admits_the_patterns_that_are_not_on_the_page(browser, visit, tmp_path):
    (tmp_path / "wide.txt").write_text(f"R,{''.join(f'{leaf},^,' for leaf in range(7))}^\n" * 2)
    visit(treemine, tmp_path / "wide.txt", "--min-support", 2, "--keep", "frequent", "--top", 120)
    browser.find_element(CSS, "#label").send_keys("?")
    assert "they were found, but are not on this page" in text(browser, "#unmatched")


def test_a_stub_opens_into_the_rest_of_its_sentence(browser, visit, tmp_path):
    words = [f"word{number}" for number in range(30)]
    phrase = "".join(f"(N {word})" for word in words)
    (tmp_path / "a.ptb").write_text(f"(S (V sat) (PP (IN on) (NP {phrase})))")
    visit(treemine, "find", "PP(IN,NP)", tmp_path / "a.ptb")
    assert text(browser, ".source") == " ".join(["sat on", *words])
    assert shown(browser, ".source mark")[0].text == "on"
    browser.find_element(CSS, "#place .stub.hit").click()
    rows = [label.text for label in shown(browser, ".row .label")]
    assert rows == ["S", "PP", "IN", "NP", *["N"] * 30]
    shown(browser, ".opener")[-1].click()
    assert shown(browser, ".row .label")[-1].text == words[-1]


def test_the_marks_of_a_wide_occurrence_are_in_the_frame_and_readable(browser, visit, tmp_path):
    leaves = range(2, 11)
    star = "".join(f"v {n} a_long_label_{n}\nd 1 {n} has_the_part_{n}\n" for n in leaves)
    (tmp_path / "star.g").write_text(f"v 1 hub\n{star}")
    visit(subdue, "find", tmp_path / "star.g", tmp_path / "star.g")
    [frame] = boxes(browser, "#place .canvas")
    marks = boxes(browser, "#place .node.hit text:first-of-type, #place .row.hit .label")
    assert len(marks) == 10
    for mark in marks:
        assert frame["left"] <= mark["left"] < mark["right"] <= frame["right"]
        assert frame["top"] <= mark["top"] < mark["top"] + 11 <= mark["bottom"] <= frame["bottom"]


@pytest.mark.parametrize("command", ["cluster", "grammar"])
def test_a_box_or_a_name_leads_to_its_pattern(command, browser, visit):
    visit(subdue, command, HOUSES)
    browser.find_element(CSS, "#label").send_keys("SUB_1")
    assert names(browser)[:2] == ["SUB_1", "SUB_2"]
    browser.find_element(CSS, ".card .linked").click()
    assert text(browser, "#chosen") == "Where SUB_1 occurs"
    browser.find_element(CSS, "#related a").click()
    assert text(browser, "#chosen") == "Where SUB_2 occurs"
    browser.execute_script(
        "document.querySelector('.frame.card-0').dispatchEvent(new Event('click', {bubbles: true}))"
    )
    assert text(browser, "#chosen") == "Where SUB_1 occurs"


def test_a_wide_overview_can_be_fitted_to_its_frame(browser, visit, tmp_path):
    leaves = "".join(f"v {n} a_long_label_{{0}}_{n}\nd 1 {n} has\n" for n in range(2, 6))
    stars = (f"XP\nv 1 hub_{{0}}\n{leaves}".format(kind) for kind in list(range(8)) * 6)
    (tmp_path / "stars.g").write_text("".join(stars))
    visit(subdue, "cluster", tmp_path / "stars.g")

    def is_whole():
        [frame], [drawing] = boxes(browser, "#overview .canvas"), boxes(browser, "#overview svg")
        return drawing["width"] <= frame["width"] and drawing["height"] <= frame["height"]

    assert not is_whole()
    [frame], [best] = boxes(browser, "#overview .canvas"), boxes(browser, ".frame.card-0")
    assert frame["top"] <= best["top"] < frame["bottom"]
    browser.find_element(CSS, "#fit").click()
    assert is_whole()
    browser.back()
    assert not is_whole()


def test_an_anomaly_opens_on_what_deviates_and_has_its_normal_pattern(browser, visit, tmp_path):
    fields = [f"(a_long_label_{number})" for number in range(16)]
    (tmp_path / "a.ptb").write_text(f"(R {''.join(fields)})\n" * 40 + f"(R {''.join(fields[:-1])})")
    visit(treemine, "anomalies", tmp_path / "a.ptb")
    assert "40 of 41 R nodes have a child a_long_label_15" in text(browser, ".verdict")
    [frame], [odd] = boxes(browser, "#place .canvas"), boxes(browser, "#place .odd:not(.edge)")
    assert frame["left"] <= odd["left"] < odd["right"] <= frame["right"]
    assert frame["top"] <= odd["top"] < odd["bottom"] <= frame["bottom"]
    assert not shown(browser, ".compared")
    browser.find_element(CSS, "#place summary").click()
    assert len(shown(browser, ".compared .node")) == 17


def test_the_examples_that_lack_a_pattern_are_listed_as_text(browser, tmp_path):
    names = ["</script><b>", "plain"]
    graphs = "".join(f"t # {name}\nv 0 a\nv 1 b\ne 0 1 x\n" for name in names)
    (tmp_path / "in.gspan").write_text(graphs)
    (tmp_path / "p.g").write_text("v 1 a\nv 2 c\nu 1 2 x\n")
    result = subdue_dist.find(tmp_path / "p.g", tmp_path / "in.gspan", invert=True)
    subdue_dist.write_html(result, tmp_path / "page.html", tmp_path / "in.gspan")
    browser.get((tmp_path / "page.html").as_uri())
    browser.find_element(CSS, "#named summary").click()
    assert text(browser, "#names") == ", ".join(names)


def test_a_leaf_of_a_decision_tree_leads_to_its_examples(browser, visit, tmp_path):
    visit(subdue, "learn", two_classes(tmp_path / "doors.g"))
    browser.find_element(CSS, ".frame.card-2").click()
    assert text(browser, "#chosen").startswith("Examples that reach Leaf 2")
    assert text(browser, ".verdict").startswith("SUB_1: holds 0, needs 1: predicted")


def test_a_stopped_run_and_an_empty_result_say_so(browser, visit, tmp_path):
    (forest := tmp_path / "a.ptb").write_text("(A (B))\n(C (D))\n")
    visit(treemine, forest, "--min-support", 2)
    assert text(browser, "#status").startswith("Complete")
    assert text(browser, "#empty") == "No patterns were found."
    visit(subdue, HOUSES, "--time-limit", "0.000001", status=3)
    assert text(browser, "#status").startswith("Incomplete")
    assert text(browser, "#empty") == "No patterns were found before the run stopped."
