"""Every name here is resolved by the test, and every connection goes to its own server."""

import gzip
import ssl
import subprocess
import threading

import pytest

from citeproof_gather.errors import FetchError
from citeproof_gather.filters import SourceFilter
from citeproof_gather.web.fetcher import Fetcher
from citeproof_gather.web.settings import WebSettings
from tests.fakes.site import FakeSite

NAMES = ("news.example", "other.example")


class Resolver:
    def __init__(self):
        self.asked = []

    async def __call__(self, host):
        self.asked.append(host)
        return [] if host == "gone.example" else ["127.0.0.1"]


def fetcher(resolve=None, trust=True, **settings):
    settings = {"loopback_only": False, "intranet_hosts": ("127.0.0.1", *NAMES), **settings}
    return Fetcher(WebSettings(**settings), resolve or Resolver(), trust)


async def get(url, bounds=None, most=10_000, **settings):
    """The body, or the reason why there is none."""
    try:
        return (await fetcher(**settings).get("acme", url, bounds or SourceFilter(), most)).body
    except FetchError as error:
        return error.reason.value


async def test_it_connects_to_the_address_that_it_checked_and_names_the_host(site):
    site.serve("/a", "text")
    resolve = Resolver()
    assert await get(f"http://News.example:{site.port}/a?q=ü#part", resolve=resolve) == b"text"
    request = site.requests[-1]
    assert (request.headers["host"], request.target) == (f"news.example:{site.port}", "/a?q=%C3%BC")
    assert resolve.asked == ["news.example"] * len(site.requests)


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "inside.example"])
async def test_a_private_address_takes_the_operators_list(site, host):
    assert await get(f"http://{host}:{site.port}/", intranet_hosts=()) == "private_address"
    assert not site.requests


@pytest.mark.parametrize(
    ("location", "reason"),
    [
        ("http://inside.example:{port}/secret", "private_address"),
        ("http://other.example:{port}/secret", "blocked_domain"),
        ("http://gone.example:{port}/secret", "unknown_host"),
        ("ftp://news.example:{port}/secret", "invalid_url"),
        ("http://user:word@news.example:{port}/secret", "invalid_url"),
        ("http://[broken/secret", "invalid_url"),
        ("/secret", "robots_disallowed"),
        ("/start", "too_many_redirects"),
    ],
)
async def test_every_rule_holds_at_each_redirect(site, location, reason):
    site.serve("/robots.txt", "User-agent: citeproof\nDisallow: /secret")
    start = site.redirect("/start", location.format(port=site.port))
    assert await get(start, SourceFilter(blocked=("other.example",))) == reason
    assert "/secret" not in site.paths


@pytest.mark.parametrize(
    ("url", "admitted"),
    [
        ("https://www.google.co.uk/search?q=a", False),
        ("https://bit.ly/a", False),
        ("https://cloud.google.com/docs", True),
        ("https://A.Blocked.example./", False),
        ("https://notblocked.example/", True),
        ("https://xn--bcher-kva.example/", False),
    ],
)
def test_search_engines_shorteners_and_listed_domains_are_blocked(url, admitted):
    assert SourceFilter.of(("www.blocked.example", "Bücher.example")).allows_url(url) is admitted


async def test_loopback_only_refuses_before_any_look_up(site):
    resolve = Resolver()
    assert await get(f"http://news.example:{site.port}/", resolve=resolve, loopback_only=True) == "blocked_domain"
    assert not resolve.asked


@pytest.mark.parametrize(("status", "reason"), [(404, "dead_link"), (403, "access_denied"), (500, "http_error")])
async def test_a_status_has_a_reason(site, status, reason):
    assert await get(site.serve("/a", "no", status=status)) == reason


async def test_a_failing_robots_file_allows_nothing(site):
    site.serve("/robots.txt", "", status=503)
    assert await get(site.serve("/a", "text")) == "http_error"


async def test_bytes_are_counted_after_decompression(site):
    assert await get(site.serve("/a", gzip.compress(b"a" * 10_000), content_encoding="gzip")) == b"a" * 10_000
    assert await get(site.serve("/b", gzip.compress(b"a" * 5_000_000), content_encoding="gzip")) == "input_too_large"
    assert await get(site.serve("/c", b"a" * 10_001)) == "input_too_large"


async def test_a_body_that_ends_early_is_not_taken_for_the_page(site):
    assert await get(site.serve("/a", gzip.compress(b"abc" * 99)[:-12], content_encoding="gzip")) == "damaged"
    assert await get(site.serve("/b", "half", content_length=8, connection="close")) == "unreachable"


async def test_time_is_bounded(site):
    over = threading.Event()
    site.routes["/slow"] = lambda request: over.wait() and (200, {}, "late")
    assert await get(f"{site.url}/slow", fetch_seconds=0.1) == "timed_out"
    over.set()


async def test_a_certificate_is_checked_against_the_name(tmp_path):
    pem = tmp_path / "site.pem"
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=news.example"
    names = ["-addext", "subjectAltName=DNS:news.example"]
    subprocess.run([*new.split(), *names, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls, trust = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context(cafile=pem)
    tls.load_cert_chain(pem)
    with FakeSite(tls=tls) as site:
        site.serve("/a", "text")
        assert [await get(f"https://{name}:{site.port}/a", trust=trust) for name in NAMES] == [b"text", "unreachable"]


async def test_a_named_page_is_shared_only_by_a_tenants_runs_that_began_before_it_was_fetched(bench, site):
    url = site.article("/a", "Ferries", "The ferry to Holm sails twice a day in summer and once a day in winter.")
    *jobs, blocked = await bench.job(), await bench.job(), await bench.job(blocked_domains=["127.0.0.1"])
    first, again = [await bench.web.read(job, url) for job in jobs]
    assert (first, first.title, site.paths.count("/a")) == (again, "Ferries", 1)
    assert (await bench.web.read(blocked, url)).code == "blocked_domain"
    later = await bench.job()
    await bench.new_tenant()
    for requests, job in enumerate((later, await bench.job()), 2):
        await bench.web.read(job, url)
        assert site.paths.count("/a") == requests


@pytest.mark.parametrize("path", ["/products.json", "/robots.txt"])
@pytest.mark.parametrize(
    ("refusals", "wait", "outcome", "requests"),
    [(2, "0.01", b"text", 3), (3, "0.01", "http_error", 3), (1, "600", "http_error", 1)],
)
async def test_a_site_that_throttles_is_asked_again_unless_its_wait_is_long(
    site, path, refusals, wait, outcome, requests
):
    url = site.serve("/products.json", "text")
    replies = iter([(429, {"retry-after": wait}, "")] * refusals)
    site.routes[path] = lambda _: next(replies, (200, {}, "text"))
    assert (await get(url), site.paths.count(path)) == (outcome, requests)


async def test_a_cached_page_keeps_its_original_bytes(bench, site):
    body = "Die Fähre nach Holm fährt täglich.".encode("latin-1")
    url = site.serve("/a.txt", body, "text/plain; charset=iso-8859-1")
    jobs = [await bench.job() for _ in range(2)]
    assert [(await bench.web.read(job, url)).original for job in jobs] == [body, body]
    assert site.paths.count("/a.txt") == 1
