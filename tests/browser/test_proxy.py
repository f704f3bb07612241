"""Behind nginx, set up as the manual says: with TLS, and on a path and a port of its own."""

import contextlib
import re
import shutil
import subprocess

from playwright.sync_api import expect

from tests.browser.actions import media, search
from tests.helpers import COMMAND, ROOT, free_port, require, serving, wait_until, write

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextlib.contextmanager
def proxying(port, folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx and shutil.which("openssl"), "needs nginx and openssl")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout meetscope.key -out meetscope.crt"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    manual = (ROOT / "docs/using.md").read_text(encoding="utf-8")
    server, own_port = re.search("```nginx(.*?)```", manual, re.DOTALL)[1], free_port()
    server = server.replace("/etc/ssl", str(folder)).replace("1:8501", f"1:{port}")
    server = server.replace("listen 8443", f"listen 127.0.0.1:{own_port}")
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths} {server} }}"
    command = [nginx, "-p", folder, "-e", "stderr", "-c", write(folder / "nginx.conf", settings)]
    with subprocess.Popen(command) as process:
        try:
            yield f"https://localhost:{own_port}/meetscope"
        finally:
            process.terminate()


def sign_in(page):
    page.locator("#password").fill("open sesame")
    page.keyboard.press("Enter")


def test_every_page_works_and_a_restart_asks_for_the_password_again(browser, sample, tmp_path):
    def server():
        env = {"MEETSCOPE_ARCHIVE": sample.folder, "MEETSCOPE_PASSWORD": "open sesame"}
        return serving([*COMMAND, "serve", "--base-path", "/meetscope"], env, port=port)

    port, asked = free_port(), []
    with proxying(port, tmp_path) as address, browser.new_page(ignore_https_errors=True) as page:
        page.on("request", lambda request: asked.append(request.url))
        with server():
            page.goto(address)
            sign_in(page)
            for name in ("Meetings", "People", "Topics"):
                page.get_by_role("link", name=name).first.click()
                page.wait_for_url(f"{address}/{name.lower()}*")
                expect(
                    page.locator('.meetscope a[href^="/"]:not([href^="/meetscope/"])')
                ).to_have_count(0)
            page.get_by_role("link", name="Search").click()
            search(page, "wheelchair")
            page.locator(".hit .when").first.click()
            expect(page.locator(".transcript mark")).to_have_text("wheelchairs")
            wait_until(lambda: media(page, "media.played.length"))
            page.keyboard.press("k")
            page.get_by_role("button", name="Share", exact=True).click()
            with page.expect_download():
                page.get_by_role("button", name="VTT").click()
            heard = media(page, "media.currentTime")
            [cookie] = [one for one in page.context.cookies() if "meetscope_session" in one["name"]]
            assert (cookie["secure"], cookie["path"]) == (True, "/meetscope/")
        with server():
            expect(page.get_by_text("Sign in again with")).to_be_visible()
            sign_in(page)
            wait_until(lambda: abs(media(page, "media.currentTime") - heard) < 0.1)
            page.get_by_role("link", name="Meetings").click()
            page.get_by_role("link", name="Launch planning").click()
            page.get_by_role("button", name="Bookmark this moment").click()
            page.locator("form.draft input").fill("Ramps")
        with server():
            # Streamlit's dialog, which ours must cover. It asks ever more seldom.
            page.get_by_text("status 401").wait_for(timeout=90_000)
            expect(page.get_by_text("Meetscope was restarted")).to_be_visible()
            with page.expect_popup() as opened:
                # Playwright takes it for inert, with the page. A modal dialog is exempt.
                page.get_by_role("link", name="Sign in again").click(force=True)
            sign_in(opened.value)
            expect(opened.value.get_by_text("Latest meetings")).to_be_visible()
            opened.value.close()
            expect(page.get_by_role("dialog")).to_have_count(0)
            expect(page.locator("form.draft input")).to_have_value("Ramps")
            page.locator("form.draft").get_by_role("button", name="Cancel").click()
    assert [url for url in asked if not url.startswith((address, "blob:"))] == []
