"""One address per page, without what tracks the visitor."""

import re
from typing import NamedTuple
from urllib.parse import unquote

# Only names that identify no product anywhere. A shop may use `id`, `sid`, `tag` or `ref` for one.
_TRACKING = re.compile(
    r"(utm_\w+|[gd]clid|fbclid|gclsrc|[gw]braid|gad_\w+|msclkid|yclid|ttclid|twclid|igshid|srsltid"
    r"|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|pk_(?:campaign|kwd|source|medium|content)|mtm_\w+"
    r"|ref_|referrer|affid|aff_\w+|irclickid|irgwc|cjevent|awc|epik|_kx|ran(?:mid|eaid|siteid)"
    r"|phpsessid|jsessionid|_pos|_psq|_psid|_ss|_sid|_fid|pr_(?:prod_strat|rec_id|rec_pid|ref_pid|seq))"
    r"(=|$)",
    re.IGNORECASE,
)


class _Site(NamedTuple):
    tracking: re.Pattern[str]
    # The paths of sponsored links, whose `url` parameter holds the product's path.
    wrappers: tuple[str, ...] = ()
    in_path: re.Pattern[str] | None = None


def _names(names: str) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(names.split())})(=|$)")


_SITES = {
    "amazon": _Site(
        _names(
            r"ref tag ascsubtag linkCode linkId qid sr dib dib_tag crid sprefix dchild __mk_\w+"
            r" p[df]_rd_\w+ content-id sp_csd spLa _encoding"
        ),
        ("/sspa/click", "/gp/slredirect/"),
        re.compile(r"/ref=[^/]*$"),
    ),
    "ebay": _Site(
        _names(
            "hash _trkparms _trksid _skw itmmeta itmprp amdata enc checksum var=$"
            " mkcid mkrid mkevt campid toolid customid"
        )
    ),
    "aliexpress": _Site(_names(r"spm scm\S*? pvid algo_\w+ btsid ws_ab_test pdp_npi gatewayAdapt")),
    "etsy": _Site(_names(r"ref click_key click_sum ga_\w+ organic_search_click")),
    "walmart": _Site(_names(r"ath\w+ from wmlspartner")),
}
_SITE = re.compile(
    rf"(https?://(?:[\w-]+\.)*?({'|'.join(_SITES)})\.(?:com?\.)?[a-z]{{2,3}})(/.*|$)", re.IGNORECASE
)
# On Amazon's product pages these recall the search, and on its result pages they are the search.
_SEARCH_ECHO = _names("keywords s refinements rnid ie")
# A fragment that a script reads may choose the product or its variant; a plain anchor cannot.
_CHOOSING = re.compile(r"(?!:~:|utm_|xtor)(?:[!/]|.*[=\d])")
_ORIGIN = re.compile(r"([^:/]+)://([^/?#]*)([^?#]*)\??([^#]*)(.*)", re.DOTALL)


def untracked(url: str) -> str:
    rest, _, fragment = url.partition("#")
    address, _, query = rest.partition("?")
    kept = [part for part in query.split("&") if part and not _TRACKING.match(part)]
    if known := _SITE.match(address):
        address, kept = _on_site(_SITES[known[2].lower()], known[1], known[3], kept)
    elif ";" in address:
        address = re.sub(r"(?i);jsessionid=[^/;]*", "", address)
    chooses = fragment and _CHOOSING.match(fragment)
    return address + ("?" + "&".join(kept) if kept else "") + (f"#{fragment}" if chooses else "")


def same_page(url: str) -> str:
    """A key that is equal for two spellings of one address. It is for comparing, not fetching."""
    url = untracked(url)
    if (parts := _ORIGIN.match(url)) is None:
        return url
    scheme, host, path, query, fragment = parts.groups()
    scheme = scheme.lower()
    host = host.lower().removesuffix(":443" if scheme == "https" else ":80")
    # By name alone: the order of a repeated parameter's values may matter.
    query = "&".join(sorted(query.split("&"), key=lambda part: part.partition("=")[0]))
    return f"{scheme}://{host}{path or '/'}{'?' if query else ''}{query}{fragment}"


def _on_site(site: _Site, origin: str, path: str, parts: list[str]) -> tuple[str, list[str]]:
    if path.startswith(site.wrappers):
        target = next((unquote(part[4:]) for part in parts if part.startswith("url=")), "")
        if target.startswith("/") and not re.search(r"\s", target) and target.isprintable():
            path, _, query = target.partition("#")[0].partition("?")
            parts = [part for part in query.split("&") if part and not _TRACKING.match(part)]
    if site.in_path:
        path = site.in_path.sub("", path)
        if "/dp/" in path:
            parts = [part for part in parts if not _SEARCH_ECHO.match(part)]
    return origin + path, [part for part in parts if not site.tracking.match(part)]
