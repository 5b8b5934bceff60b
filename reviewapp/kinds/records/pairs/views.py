from django.http import HttpResponse
from django.shortcuts import render

from reviewapp.accounts.access import SignedInRequest
from reviewapp.findings.index import Index
from reviewapp.findings.pages import page_of
from reviewapp.kinds.records.pairs.selectors import pairs_of, viewed_pairs
from reviewapp.kinds.records.rules.views import records_page
from scoring.records.rules.families.pairs import SUSPICIONS


@records_page
def pairs(request: SignedInRequest, index: Index) -> HttpResponse:
    counts = pairs_of(index)["rule"].value_counts()
    rule = key if (key := request.GET.get("rule", "")) in counts else ""
    chosen = pairs_of(index, rule)
    page = page_of(request, range(len(chosen)))
    context = {
        "extract": index.extract,
        "total": int(counts.sum()),
        "rules": [(key, suspicion, int(counts[key])) for key, suspicion in SUSPICIONS.items() if key in counts],
        "rule": rule,
        "page": page,
        "pairs": viewed_pairs(request.user, index, chosen, page),
    }
    return render(request, "kinds/records/pairs/list.html", context)
