"""Reliability by domain. It is an estimate by type of publisher, and affects confidence but never a verdict."""

import re
from collections.abc import Mapping

from citeproof_contracts.evidence import Reliability

_DOMAINS = {
    Reliability.OFFICIAL: """
        gov mil int edu europa.eu un.org worldbank.org imf.org oecd.org wto.org bis.org iea.org ilo.org fao.org ipcc.ch
        unesco.org unicef.org gc.ca canada.ca admin.ch bund.de destatis.de bundesbank.de insee.fr banque-france.fr
        istat.it ine.es cbs.nl scb.se ssb.no dst.dk stat.fi statistik.at cso.ie nhs.uk parliament.uk bankofengland.co.uk
        stlouisfed.org newyorkfed.org boj.or.jp rbi.org.in iso.org ietf.org rfc-editor.org w3.org
    """,
    Reliability.PRESS: """
        reuters.com apnews.com afp.com bloomberg.com ft.com wsj.com nytimes.com washingtonpost.com economist.com bbc.com
        bbc.co.uk theguardian.com thetimes.com telegraph.co.uk npr.org pbs.org cnn.com cnbc.com nbcnews.com cbsnews.com
        latimes.com usatoday.com politico.com politico.eu axios.com theatlantic.com propublica.org aljazeera.com dw.com
        spiegel.de zeit.de faz.net sueddeutsche.de handelsblatt.com tagesschau.de nzz.ch lemonde.fr lesechos.fr
        elpais.com corriere.it nikkei.com scmp.com thehindu.com abc.net.au cbc.ca theglobeandmail.com nature.com
        science.org nejm.org thelancet.com bmj.com jamanetwork.com pnas.org
    """,
    Reliability.VENDOR: """
        prnewswire.com businesswire.com globenewswire.com accesswire.com einpresswire.com prweb.com openpr.com
        newswire.com grandviewresearch.com marketsandmarkets.com mordorintelligence.com fortunebusinessinsights.com
        alliedmarketresearch.com precedenceresearch.com researchandmarkets.com imarcgroup.com technavio.com statista.com
        gminsights.com futuremarketinsights.com marketresearchfuture.com verifiedmarketresearch.com ibisworld.com
        transparencymarketresearch.com thebusinessresearchcompany.com marketresearch.com
    """,
    Reliability.USER_GENERATED: """
        wikipedia.org fandom.com reddit.com quora.com medium.com substack.com blogspot.com wordpress.com tumblr.com
        x.com twitter.com facebook.com instagram.com threads.net tiktok.com youtube.com linkedin.com pinterest.com
        bsky.app t.me vk.com weibo.com zhihu.com stackoverflow.com stackexchange.com news.ycombinator.com github.com
        github.io trustpilot.com yelp.com tripadvisor.com glassdoor.com g2.com
    """,
}
_TABLE = {domain: reliability for reliability, domains in _DOMAINS.items() for domain in domains.split()}
# Only registries that reserve the name: anyone can buy `go.to` or `gov.io`.
_GOVERNMENT = re.compile(
    r"gov\.(?:uk|au|in|cn|br|za|sg|hk|ie|il|it|pl|pt|tr|tw|ua|ph|my|ng|ar|co|gr|sa|ae|pk|vn)"
    r"|go\.(?:jp|kr|id|th|ke)|gob\.(?:es|mx|ar|cl|pe)|gouv\.fr|govt\.nz|gv\.at|ac\.(?:uk|jp|nz)|edu\.au"
)


def reliability_of(host: str, overrides: Mapping[str, Reliability]) -> Reliability:
    """Return the entry for the longest domain that the host is under. An override wins over the table."""
    labels = host.split(".")
    domains = [".".join(labels[index:]) for index in range(len(labels))]
    for table in (overrides, _TABLE):
        if listed := next((domain for domain in domains if domain in table), None):
            return table[listed]
    return Reliability.OFFICIAL if any(map(_GOVERNMENT.fullmatch, domains)) else Reliability.UNKNOWN
