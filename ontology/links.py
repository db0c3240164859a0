"""One address per page, without what tracks the visitor."""

import re

_TRACKING = re.compile(
    r"(utm_\w+|[gdf]b?clid|gclsrc|[gw]braid|gad_\w+|msclkid|yclid|ttclid|twclid|igshid|srsltid"
    r"|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|pk_\w+|mtm_\w+|ref_?|referrer|affid|aff_\w+|irclickid"
    r"|_pos|_psq|_psid|_ss|_sid)(=|$)",
    re.IGNORECASE,
)


def untracked(url: str) -> str:
    address, _, query = url.partition("#")[0].partition("?")
    kept = [part for part in query.split("&") if part and not _TRACKING.match(part)]
    return address + ("?" + "&".join(kept) if kept else "")
