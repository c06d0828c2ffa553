"""The HTML report in Chromium."""

import json
import os
import shutil

import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import betweenarms as ba


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    frame = pd.DataFrame(
        {"arm": list("AAAABBBB"), "time": [1, 2, 3, 4, 2, 5, 6, 8], "event": [1, 1, 1, 1, 1, 1, 0, 0]}
    )
    report = ba.Report("By hand", ba.Trial(frame, arm="arm", control="A"))
    report.add(
        ba.TimeToEvent(
            "Survival", survival=True, time="time", event="event", unit="years", kaplan_meier={"end": "none"}
        )
    )
    return report.save(tmp_path_factory.mktemp("browser") / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    driver = shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("The browser tests need Chromium or Chrome, and chromedriver, on the PATH.")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync"
    )
    for flag in flags.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        chromium.set_window_size(1100, 900)
        yield chromium


def find(browser, selector):
    return browser.find_element("css selector", selector)


def test_pointing_reads_out_the_numbers(browser, page):
    browser.get(page)
    probe = find(browser, ".probe")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", probe)
    ActionChains(browser).move_to_element_with_offset(
        probe, int(probe.size["width"] * (2.5 / 8 - 0.5)), 0
    ).perform()
    assert find(browser, ".readout").text.splitlines() == [
        "At 2 years, the difference in survival is 25.0 percentage points (pointwise 95% CI −39.8 to 89.8)",
        "B: 75.0%, 4 at risk, 0 censored",
        "A: 50.0%, 3 at risk, 0 censored",
    ]


def test_the_keyboard_steps_along_the_curves(browser, page):
    browser.get(page)
    probe = find(browser, ".probe")
    probe.send_keys(Keys.ARROW_RIGHT)
    assert probe.get_attribute("aria-valuetext").startswith("At 1 year, the difference in survival is 25.0")
    probe.send_keys(Keys.END)
    assert "B: 50.0%, 1 at risk, 1 censored" in find(browser, ".readout").text


def test_the_readout_rounds_as_the_text_does(browser, page):
    shares = [1 / 16, 0.2875, 0.5005, 0.0045, 1 / 2500, 1 - 1 / 2500, 0, 1]
    counts = [0] * len(shares)
    arm = {"name": "A", "estimate": shares, "at_risk": counts, "censored": counts}
    differences = [[-share for share in shares]] * 3
    curves = {"marks": [".", ","], "time": counts, "difference": differences, "arms": [arm]}
    browser.get(page)
    curves["sentences"] = json.loads(find(browser, "figure > script").get_attribute("textContent"))[0][
        "sentences"
    ]
    for step, share in enumerate(shares):
        said = browser.execute_script("return describe(...arguments)", curves, step)
        assert f"A: {ba.Theme().percent(share)}," in said
        assert f"is {ba.Theme().fixed(-100 * share, 1)} percentage points" in said


def test_it_fits_a_phone_and_is_whole_without_scripts(browser, page):
    phone = {"width": 375, "height": 700, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    browser.get(page)
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert not browser.find_elements("css selector", ".probe")
    assert find(browser, "svg").size["height"] > 200
    assert "Number at risk" in find(browser, "svg").text
    assert browser.execute_script("return document.documentElement.scrollWidth") == 375
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
