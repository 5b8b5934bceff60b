from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest
from reviewapp.findings.index import Index
from reviewapp.findings.pages import index_page
from reviewapp.kinds.records.rules import selectors, services
from reviewapp.kinds.records.rules.forms import RuleForm, condition_forms, conditions_in, with_another_row
from reviewapp.kinds.records.rules.hits import shown_settings
from reviewapp.web.forms import refusals_on
from scoring.messages import InputError
from scoring.oncology.meanings import CODINGS

records_page = partial(index_page, kind_name="records")


@records_page
def rules(request: SignedInRequest, index: Index) -> HttpResponse:
    extract, lines = index.extract, selectors.rule_lines(index)
    built_in = [line for line in lines if not line.own]
    running = sorted((line for line in built_in if line.matching), key=lambda line: -line.matches)
    services.VIEWED.record(request.user, extract, source=extract.source)
    context = {
        "extract": extract,
        "coding": CODINGS.get(shown_settings(extract.settings).coding),
        "own": [line for line in lines if line.own],
        "built_in": len(built_in),
        "running": len(running),
        "failed": sum(bool(line.matches) for line in running),
        "matching": [line for line in running if line.is_on and line.matches],
        "silent": [line for line in running if line.is_on and not line.matches],
        "off": [line for line in built_in if not line.is_on],
        "blocked": sorted(
            (line for line in built_in if line.obstacle and line.is_on), key=lambda line: str(line.obstacle)
        ),
    }
    return render(request, "kinds/records/rules/list.html", context)


@records_page
def edit(request: SignedInRequest, index: Index, rule_id: UUID | None = None) -> HttpResponse:
    rule = selectors.own_rule(index.extract, rule_id) if rule_id else None
    columns, data = _columns(index), request.POST or None
    rows = condition_forms(columns, rule.rule.conditions if rule else (), data)
    if "add" in request.POST:
        form = RuleForm(initial=request.POST.dict())
        rows = condition_forms(columns, (), with_another_row(request.POST, rows))
    else:
        stored = {"message": rule.message, "severity": rule.severity, "seen": rule.version} if rule else None
        form = RuleForm(data, initial=stored)
    if form.is_valid() and rows.is_valid():
        with refusals_on(form):
            conditions = conditions_in(rows)
            services.save_rule(actor=request.user, index=index, conditions=conditions, rule=rule, **form.cleaned_data)
            messages.success(request, _("The rule is saved. Rankings that you start from now on apply it."))
            return redirect("records:rules", index.extract.public_id)
    context: dict[str, Any] = {"extract": index.extract, "rule": rule, "form": form, "rows": rows}
    if rule and form.errors:
        rule.refresh_from_db()
        if form.data.get("seen") not in (None, rule.version):
            context["newer"] = rule.worded
            form.data = request.POST.copy()
            form.data["seen"] = rule.version
    return render(request, "kinds/records/rules/edit.html", context)


@records_page
@require_POST
def preview(request: SignedInRequest, index: Index) -> HttpResponse:
    rows = condition_forms(_columns(index), (), request.POST)
    conditions = conditions_in(rows)
    context: dict[str, Any] = {"total": index.extract.item_count, "hints": selectors.column_hints(index, conditions)}
    if conditions:
        try:
            context["tally"] = services.try_rule(actor=request.user, index=index, conditions=conditions)
        except InputError as unfinished:
            context["obstacle"] = unfinished.message
    return render(request, "kinds/records/rules/_preview.html", context)


@records_page
@require_POST
def from_pattern(request: SignedInRequest, index: Index, pattern_id: UUID) -> HttpResponse:
    rule = services.rule_from_pattern(actor=request.user, index=index, pattern_id=pattern_id)
    messages.success(request, _("The pattern is now a rule. You can widen it or reword it here."))
    return redirect("records:rules-edit", index.extract.public_id, rule.public_id)


@records_page
@require_POST
def switch(request: SignedInRequest, index: Index) -> HttpResponse:
    services.switch_rule(actor=request.user, index=index, key=request.POST.get("key", ""), on="on" in request.POST)
    messages.success(request, _("The change applies to rankings that you start from now on."))
    return redirect("records:rules", index.extract.public_id)


@records_page
@require_POST
def delete(request: SignedInRequest, index: Index, rule_id: UUID) -> HttpResponse:
    services.delete_rule(actor=request.user, rule=selectors.own_rule(index.extract, rule_id))
    messages.success(request, _("The rule is deleted. Rankings that applied it stay as they are."))
    return redirect("records:rules", index.extract.public_id)


def _columns(index: Index) -> list[str]:
    return [column.name for column in shown_settings(index.extract.settings).columns]
