"""`clusterbook lab` on the loopback interface, and what a person does in it."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from workbooks import COMMAND, wait_until

PATIENCE = 120_000  # ms


@contextmanager
def lab_page(browser, folder, home):
    """The lab on this workbook, started as `make lab` starts it: by a Python whose programs are not on PATH."""
    token = secrets.token_hex()
    environment = os.environ | {"PATH": os.defpath, "SHELL": "/bin/sh", "HOME": str(home), "JUPYTER_TOKEN": token}
    environment |= {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    server = subprocess.Popen([*COMMAND, "lab", *options], cwd=folder, env=environment)
    try:
        wait_until(lambda: list(home.glob("jpserver-*-open.html")))  # written after the file that gives the port
        port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
        page = browser.new_page(viewport={"width": 1400, "height": 1500})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(f"http://127.0.0.1:{port}/?token={token}")
        yield page
        page.close()  # a request during shutdown can leave a thread that keeps the server from exiting
    finally:
        server.terminate()
        server.wait(60)


def command(page, name, **arguments):
    page.evaluate("([name, args]) => { window.jupyterapp.commands.execute(name, args) }", [name, arguments])


def run_all(page, notebook):
    current = "window.jupyterapp?.shell.currentWidget"
    idle = f"{current}?.sessionContext?.session?.kernel?.status == 'idle'"
    page.wait_for_function(f"{current}?.title.label == '{notebook}' && {idle}")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
