import gzip
import json
from collections import Counter

import pytest
from django.utils import translation

from reviewapp.web.management.commands.makemessages import storable_texts
from reviewapp.web.text import render_message
from scoring import messages
from scoring.messages import Message
from tests.translation.texts import ROOT


@pytest.fixture
def use_ids(monkeypatch, tmp_path):
    def use(ids):
        monkeypatch.setattr(messages, "IDS_FILE", tmp_path / "ids.json")
        messages.IDS_FILE.write_text(json.dumps(ids))
        forget()

    def forget():
        messages.wordings.cache_clear()
        messages._ids.cache_clear()

    yield use
    forget()


def test_every_text_that_can_be_stored_has_one_id():
    times_listed = Counter(text for texts in messages.wordings().values() for text in texts)
    assert storable_texts(ROOT) - {texts[0] for texts in messages.wordings().values()} == set(), "Run `make messages`."
    assert max(times_listed.values()) == 1


@pytest.mark.parametrize("frozen", sorted(ROOT.glob("tests/release/format-*")), ids=lambda folder: folder.name)
def test_every_message_that_a_release_could_store_is_still_known(frozen):
    texts = json.loads(gzip.decompress((frozen / "messages.json.gz").read_bytes()))
    assert [text for text in texts if "id" not in Message.from_json({"key": text, "values": {}}).to_json()] == []


def test_a_stored_message_follows_a_new_wording(use_ids):
    use_ids({"gone": ["The ranking is gone."]})
    stored = Message("%(text)s", text=[Message("The ranking is gone.")]).to_json()
    assert stored["values"] == {"text": [{"id": "gone", "values": {}}]}
    use_ids({"gone": ["The ranking has been deleted.", "The ranking is gone."]})
    with translation.override("de"):
        assert (
            render_message(stored)
            == render_message({"key": "The ranking is gone.", "values": {}})
            == "Die Rangliste wurde gelöscht."
        )


def test_a_text_without_an_id_is_stored_as_it_is():
    stored = json.loads(json.dumps(Message("A plugin finds %(field)s odd.", field="sex").to_json()))
    assert str(Message.from_json(stored)) == "A plugin finds sex odd."
