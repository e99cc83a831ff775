"""Firefox and WebKit, which Playwright cannot drive as Debian builds them."""

import os
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from marionette_driver.marionette import Marionette
from ports import listening_port, until
from selenium import webdriver


class Refuse(BaseHTTPRequestHandler):
    def refuse(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    do_CONNECT = do_GET = do_HEAD = do_OPTIONS = do_POST = refuse

    def log_message(self, *_):
        pass


@contextmanager
def refusing_proxy():
    """Each browser sends it every request but those for files, and it passes none on."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Refuse) as proxy:
        proxy.refused = []
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()


@contextmanager
def serving(command, home):
    """Run a program with a home of its own, give its port, and stop it with all that it started."""
    assert shutil.which(command[0]), f"{command[0]} is not on PATH; `make test` installs it"
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    process = subprocess.Popen(command, env=env, start_new_session=True)
    try:
        yield until(lambda: listening_port(process))
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


class Tab:
    """What the two drivers do alike."""

    def __init__(self, driver, go, **options):
        self.driver, self.go, self.options = driver, go, options

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}", **self.options)

    def wait_for(self, expression):
        return until(lambda: self.value(expression))

    def find(self, selector):
        """The first such element, once there is one, in the middle of the window."""
        first = f"document.querySelector({selector!r})"
        self.wait_for(f"Boolean({first})")
        self.value(f"{first}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
        return self.driver.find_element("css selector", selector)


@contextmanager
def firefox(home, proxy_port):
    preferences = {
        "marionette.port": 0,
        "network.proxy.type": 1,
        "network.proxy.allow_hijacking_localhost": "true",
        "network.proxy.allow_bypass": "false",
        "network.proxy.failover_direct": "false",
        "network.dns.disabled": "true",
        "network.captive-portal-service.enabled": "false",
        "network.connectivity-service.enabled": "false",
    }
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = '"127.0.0.1"'
        preferences[f"network.proxy.{scheme}_port"] = proxy_port
    lines = (f'user_pref("{name}", {value});\n' for name, value in preferences.items())
    (home / "user.js").write_text("".join(lines))
    with serving(["firefox-esr", "--headless", "--marionette", "--profile", home], home) as port:
        driver = Marionette("127.0.0.1", port=port)
        driver.start_session()
        driver.set_window_rect(width=1400, height=900)
        yield Tab(driver, driver.navigate, sandbox=None)
        driver.delete_session()


@contextmanager
def webkit(home, proxy_port):
    proxy = f"127.0.0.1:{proxy_port}"
    options = webdriver.WebKitGTKOptions()
    options.set_capability("proxy", {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy})
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
    with (
        serving([*screen, "WebKitWebDriver", "--port=0"], home) as port,
        webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver,
    ):
        driver.set_window_size(1400, 900)
        yield Tab(driver, driver.get)
