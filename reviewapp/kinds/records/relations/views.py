from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from reviewapp.accounts.access import SignedInRequest
from reviewapp.findings.index import Index
from reviewapp.findings.pages import page_of
from reviewapp.kinds.records.relations import learning, selectors, services
from reviewapp.kinds.records.rules.selectors import own_rules, relation_switches
from reviewapp.kinds.records.rules.views import records_page


@records_page
@require_safe
def relations(request: SignedInRequest, index: Index) -> HttpResponse:
    extract, learned = index.extract, learning.wanted(index.extract)
    if not learned.is_ready:
        return render(request, "kinds/records/relations/list.html", {"extract": extract, "job": learned.job})
    found = selectors.relations_of(extract, learned)
    columns = sorted({name for relation in found for name in relation.columns}, key=str.casefold)
    column = request.GET.get("column", "")
    lines = selectors.lines_of(index, [each for each in found if column not in columns or column in each.columns])
    services.VIEWED.record(request.user, extract, source=extract.source)
    context = {
        "extract": extract,
        "count": len(found),
        "broken": sum(bool(len(relation.rows)) for relation in found),
        "columns": columns,
        "column": column,
        "page": page_of(request, [line for line in lines if line.is_on]),
        "off": [line for line in lines if not line.is_on],
        "absent": relation_switches(extract.source).exclude(key__in=[each.key for each in found]).defer("shaped_by"),
    }
    return render(request, "kinds/records/relations/list.html", context)


@records_page
@require_safe
def exceptions(request: SignedInRequest, index: Index, relation_key: str) -> HttpResponse:
    extract, learned = index.extract, learning.ready(index.extract)
    if not learned:
        return redirect("records:relations", extract.public_id)
    relation = selectors.relation_with(extract, learned, relation_key)
    page = page_of(request, range(len(relation.rows)))
    records = selectors.exceptional_records(index, learned, relation, list(page))
    ids = [record.source_id for record in records]
    services.EXCEPTIONS_VIEWED.record(
        request.user, extract, source=extract.source, record_ids=ids, relation=relation.key
    )
    context = {"extract": extract, "line": selectors.lines_of(index, [relation])[0], "page": page, "records": records}
    return render(request, "kinds/records/relations/exceptions.html", context)


@records_page
@require_POST
def adopt(request: SignedInRequest, index: Index, relation_key: str) -> HttpResponse:
    rule = services.adopt_relation(actor=request.user, index=index, key=relation_key)
    messages.success(request, _("The relation is now a rule of this source. You can change it or reword it here."))
    return redirect("records:rules-edit", index.extract.public_id, rule.public_id)


@records_page
@require_POST
def switch(request: SignedInRequest, index: Index, relation_key: str) -> HttpResponse:
    services.switch_relation(actor=request.user, index=index, key=relation_key, on="on" in request.POST)
    messages.success(request, _("The change applies to rankings that you start from now on."))
    if "on" not in request.POST and own_rules(index.extract.source).filter(relation=relation_key).exists():
        messages.warning(request, _("The rule that it was adopted as still runs. Delete it on the Rules tab."))
    place = {name: request.GET[name] for name in ("column", "page") if name in request.GET}
    return redirect(reverse("records:relations", args=[index.extract.public_id], query=place))
