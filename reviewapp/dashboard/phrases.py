"""Figures as words, in the reader's language."""

from collections.abc import Callable, Collection

from django.utils.translation import gettext as _

from reviewapp.accounts.models import Site
from reviewapp.web.templatetags import web
from scoring.evaluation.intervals import Estimate, Share

Format = Callable[[float | None], str]


def decimals(places: int) -> Format:
    return lambda value: web.number(value, places).replace("-", "−")


whole, tenths, hundredths, thousandths = map(decimals, range(4))


def percent(share: float | None) -> str:
    """A share in percent. Rounding never turns some into none, or most into all."""
    if share is None or share <= 0:
        return web.percent(share)
    if share < 0.00001:
        return "<" + web.percent(0.00001, 3)
    if 0.9995 <= share < 1 - 1e-12:
        return ">" + web.percent(0.999)
    return web.percent(share, 3 if share < 0.001 else 2 if share < 0.01 else 1)


def points(difference: float | None) -> str:
    return tenths(None if difference is None else 100 * difference)


def interval(estimate: Estimate, format: Format = percent) -> str:
    if estimate.low is None:
        return ""
    if estimate.high is None:
        return _("at least %(low)s") % {"low": format(estimate.low)}
    return _("%(low)s to %(high)s") % {"low": format(estimate.low), "high": format(estimate.high)}


def count_of(share: Share) -> str:
    return _("%(count)s of %(total)s") % {"count": whole(share.count), "total": whole(share.total)}


def with_interval(estimate: Estimate, format: Format = percent) -> str:
    """An estimate in words, such as “3.6 (2.3 to 5.8)”, or for a share “7.7% (23 of 300; 4.9% to 11.3%)”."""
    if estimate.value is None:
        return interval(estimate, format) or "–"
    details = [count_of(estimate) if isinstance(estimate, Share) else "", interval(estimate, format)]
    return f"{format(estimate.value)} ({'; '.join(filter(None, details))})"


def value_name(value: str) -> str:
    return value or _("missing")


def site_names(slugs: Collection[str]) -> dict[str, str]:
    """The sites' names by slug, in their usual order. One that has since been deleted goes by its slug."""
    names = {site.slug: str(site) for site in Site.objects.filter(slug__in=list(slugs))}
    return names | {slug: slug for slug in slugs if slug not in names}
