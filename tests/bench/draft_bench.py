"""Times a prop's draft on the workbench, from a change of its form to the first frame that shows it, in Chromium.

The peer is the same bake alone on the same warm worker, from its submission to its end. Each run has a size of its
own, so nothing is cached. Exits 1 if a draft takes over twice as long.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measure import ROOT, spread

sys.path.append(str(ROOT / "tests/e2e"))
from browsers import Page, open_chromium  # noqa: E402
from harness import MODELS, Daemon  # noqa: E402
from http_calls import get  # noqa: E402

TARGET = 2
RUNS = 9
TIME_DRAFT = """const [fit, done] = arguments;
    const [input, before] = ["[data-flag='--fit'] input", ".stage canvas"].map(each => document.querySelector(each));
    const start = performance.now();
    input.value = fit;
    input.dispatchEvent(new Event("input"));
    (function look() {
        if (document.querySelector(".stage canvas") === before) setTimeout(look, 2);
        else requestAnimationFrame(() => done(performance.now() - start));
    })();"""


def time_bake(daemon, model, fit, style):
    """Returns the milliseconds of the whole command, and of its job alone."""
    start = time.perf_counter()
    result = daemon.report("bake", model, "--frames", 8, "--fit", fit, "--style", style, "-o", "out")
    whole = 1000 * (time.perf_counter() - start)
    job = get(daemon, f"/api/jobs/{result['id']}")
    return whole, int(job["finished_unix_ms"]) - int(job["submitted_unix_ms"])


def race(page, daemon, model, style):
    fits = [2 + run / 1000 for run in range(RUNS + 1)]
    # The browser's drawing must not slow the peer.
    page.browser.get("about:blank")
    commands, jobs = zip(*[time_bake(daemon, model, fit + 0.0005, style) for fit in fits][1:])
    page.browser.get(daemon.url + "/workbench")
    page.drop(model)
    page.set("--frames", 8)
    page.set("--style", style)
    page.drafted()
    drafts = [time.sleep(0.5) or page.browser.execute_async_script(TIME_DRAFT, fit) for fit in fits][1:]
    page.press("Clear")
    page.find(".drop")
    ratio = statistics.median(drafts) / statistics.median(jobs)
    print(f"{model.name}, {style}: draft {spread(drafts, 'ms')}; the bake alone {spread(jobs, 'ms')}; "
          f"{ratio:.2f} times, target {TARGET}; all of `kiln bake` {spread(commands, 'ms')}")
    return ratio


def main():
    with tempfile.TemporaryDirectory() as name, open_chromium(1280, 900) as browser:
        os.chdir(name)
        daemon = Daemon(Path("log.txt"), Path("data"), 1)
        try:
            ratios = [race(Page(browser), daemon, MODELS / model, style)
                      for model in ("barrel.glb", "tree.glb") for style in ("smooth", "pixel")]
        finally:
            daemon.end()
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
