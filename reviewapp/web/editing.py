"""Forms that change something stored, which someone else may have changed since the form was opened."""

import json
from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

OPENED_WITH = "opened_with"


class EditForm(forms.Form):
    """Refuses a save from an older tab. Its `initial` must be what is stored now, also when it is bound.

    The refused form comes back with the person's own changes on top of the newer values, ready to be saved again.
    """

    def __init__(self, data: QueryDict | None = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        self._stored = {name: self[name].field.prepare_value(self[name].initial) for name in self.fields}
        digests = json.dumps({name: _digest(value) for name, value in self._stored.items()})
        self.fields[OPENED_WITH] = forms.CharField(initial=digests, required=False, widget=forms.HiddenInput)
        self._outdated: list[str] = []
        if data is not None:
            self.data = self._merged(self.data, _digests_in(data))
            self.data[OPENED_WITH] = digests

    @property
    def changes(self) -> dict[str, Any]:
        """The cleaned values that differ from the stored ones."""
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def clean(self) -> dict[str, Any] | None:
        self.cleaned_data.pop(OPENED_WITH, None)
        if self._outdated:
            text = _(
                "Nothing is saved yet, since this was changed after you opened the page: %(fields)s. "
                "The form now has those changes, with yours on top. Check it, and save again."
            )
            labels = ", ".join(str(self[name].label) for name in self._outdated)
            raise ValidationError(text, "conflict", {"fields": labels})
        return super().clean()

    def _merged(self, data: Any, opened_with: dict[str, Any]) -> QueryDict:
        merged = data.copy()
        for name, stored in self._stored.items():
            key = self.add_prefix(name)
            entered = _digest(self.fields[name].widget.value_from_datadict(data, {}, key))
            if name in opened_with and _digest(stored) not in (opened_with[name], entered):
                self._outdated.append(name)
                if entered == opened_with[name]:
                    merged.setlist(key, _texts(stored))
        return merged


def left_as_stored(data: QueryDict) -> set[str]:
    """The posted fields that hold what was stored when their page was opened."""
    return {name for name, digest in _digests_in(data).items() if name in data and _digest(data[name]) == digest}


def _digests_in(data: QueryDict) -> dict[str, Any]:
    try:
        return dict(json.loads(str(data.get(OPENED_WITH, "{}"))))
    except (TypeError, ValueError):
        raise BadRequest("A form's hidden state is damaged.") from None


def _texts(value: Any) -> list[str]:
    """A field's value as a browser posts it: nothing for an empty field or an unticked box."""
    values = value if isinstance(value, list | tuple) else [value]
    return sorted(str(each).replace("\r\n", "\n") for each in values if each not in (None, "") and each is not False)


def _digest(value: Any) -> str:
    return sha256(json.dumps(_texts(value)).encode()).hexdigest()[:16]
