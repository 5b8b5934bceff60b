from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from reviewapp.web.text import render_message
from scoring.messages import InputError


class Renderer(TemplatesSetting):
    form_template_name = "web/form.html"
    field_template_name = "web/field.html"


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show what a service refuses above the form, with the input kept."""
    try:
        yield
    except InputError as error:
        form.add_error(None, render_message(error.message))
