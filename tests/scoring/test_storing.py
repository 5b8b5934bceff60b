import json
from pathlib import PurePath

import numpy as np
import pytest
from safetensors import numpy as safetensors

from scoring import FindFPOF
from scoring.storing import dump_fitted, load_fitted


def holding(value):
    detector = FindFPOF()
    detector.value_ = value
    return detector


@pytest.mark.parametrize(
    "value",
    [
        {("a", 1): [None, True, 0.1, float("inf"), "é"], "array": ["list", []]},
        slice(np.int64(2), None),
        np.float32(0.1),
        np.arange(6, dtype=np.uint8).reshape(2, 3).T,
        np.zeros((0, 3), bool),
    ],
)
def test_a_value_comes_back_with_its_type(value):
    assert repr(load_fitted(dump_fitted(holding(value))).value_) == repr(value)


def test_an_object_of_another_package_is_not_stored():
    with pytest.raises(TypeError, match="cannot hold pathlib"):
        dump_fitted(holding(PurePath("file")))


@pytest.mark.parametrize("kind", ["pathlib:PurePath", "scoring.records.fpof:Fraction", "scoring.order:item_keys"])
def test_only_the_packages_own_classes_are_loaded(kind):
    stored = safetensors.save({"outline": np.frombuffer(json.dumps([kind, {}]).encode(), np.uint8)})
    with pytest.raises(TypeError, match="cannot hold"):
        load_fitted(stored)
