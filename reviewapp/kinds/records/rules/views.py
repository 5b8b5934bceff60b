from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import SignedInRequest
from reviewapp.findings.index import Index
from reviewapp.findings.pages import index_page
from reviewapp.kinds.records.rules import exchange, patterns, selectors, services
from reviewapp.kinds.records.rules.forms import (
    RuleFileForm,
    RuleForm,
    as_row,
    condition_forms,
    conditions_in,
    offered_conditions,
    typed_rows,
)
from reviewapp.kinds.records.rules.hits import shown_settings
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.oncology.meanings import CODINGS
from scoring.records.rules.rule_file import read_rules

records_page = partial(index_page, kind_name="records")


@records_page
def rules(request: SignedInRequest, index: Index) -> HttpResponse:
    return _rules_page(request, index, RuleFileForm())


def _rules_page(request: SignedInRequest, index: Index, file_form: RuleFileForm) -> HttpResponse:
    extract, lines = index.extract, selectors.rule_lines(index)
    built_in = [line for line in lines if not line.own]
    services.VIEWED.record(request.user, extract, source=extract.source)
    families = selectors.by_family([line for line in built_in if line.is_on])
    context = {
        "extract": extract,
        "coding": CODINGS.get(shown_settings(extract.settings).coding),
        "own": selectors.Group.of("", [line for line in lines if line.own]),
        "built_in": len(built_in),
        "running": sum(bool(line.matching) for line in built_in),
        "failed": sum(bool(line.matches) for line in built_in),
        "failed_families": [family for family in families if family.failed],
        "other_families": [family for family in families if family.silent or family.blocked],
        "off": [line for line in built_in if not line.is_on],
        "file_form": file_form,
    }
    return render(request, "kinds/records/rules/list.html", context)


@records_page
@require_http_methods(["GET", "POST"])
def rule_file(request: SignedInRequest, index: Index) -> HttpResponseBase:
    if request.method == "GET":
        return exchange.download_rules(actor=request.user, source=index.extract.source)
    form = RuleFileForm(request.POST, request.FILES)
    if form.is_valid():
        with refusals_on(form):
            given = read_rules(form.cleaned_data["file"])
            counts = exchange.upload_rules(actor=request.user, index=index, given=given)._asdict()
            text = _(
                "Rules added: %(added)s; changed: %(changed)s; here already: %(unchanged)s; switched off: "
                "%(switched_off)s."
            )
            messages.success(request, text % counts)
            if counts["cannot_run"]:
                messages.warning(request, _("Rules of the file that cannot run here: %(cannot_run)s.") % counts)
            return redirect("records:rules", index.extract.public_id)
    return _rules_page(request, index, form)


@records_page
def edit(request: SignedInRequest, index: Index, rule_id: UUID | None = None) -> HttpResponse:
    rule = selectors.own_rule(index.extract, rule_id) if rule_id else None
    columns = _columns(index)
    if not request.POST:
        stored = {"message": rule.message, "severity": rule.severity, "seen": rule.version} if rule else None
        form = RuleForm(initial=stored)
        rows = offered_conditions(columns, list(map(as_row, rule.rule.conditions if rule else ())), 2)
    elif "add" in request.POST or "remove" in request.POST:
        form = RuleForm(initial=request.POST.dict())
        typed = typed_rows(condition_forms(columns, request.POST), without=request.POST.get("remove", ""))
        rows = offered_conditions(columns, typed, max(len(typed) + ("add" in request.POST), 1))
    else:
        form, rows = RuleForm(request.POST), condition_forms(columns, request.POST)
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
    rows = condition_forms(_columns(index), request.POST)
    conditions = conditions_in(rows)
    hints = selectors.column_hints(index, [row.condition for row in rows if row.cleaned_data.get("column")])
    context: dict[str, Any] = {"total": index.extract.item_count, "hints": hints}
    if errors := [error for row in rows for errors in row.errors.values() for error in errors]:
        context["obstacle"] = errors[0]
    elif conditions:
        try:
            context["tally"] = services.try_rule(actor=request.user, index=index, conditions=conditions)
        except InputError as unfinished:
            context["obstacle"] = render_message(unfinished.message)
    return render(request, "kinds/records/rules/_preview.html", context)


@records_page
@require_POST
def from_pattern(request: SignedInRequest, index: Index, pattern_id: UUID) -> HttpResponse:
    rule = patterns.rule_from_pattern(actor=request.user, index=index, pattern_id=pattern_id)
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
