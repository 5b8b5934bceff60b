import re
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.dashboard.charts import COLOURS, GREY, Axis, Chart, Guide, Mark
from reviewapp.dashboard.drawing.scales import Scale

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = st.text(st.sampled_from("aW漢 <&\"'\n\x00\x1a\x1b\x85\ud800\uffff"), max_size=80)
FIGURES = st.floats(-1e12, 1e12) | st.sampled_from([None, float("nan"), float("inf"), 0, 1e-300])
AXES = st.builds(
    Axis, AWKWARD, st.sampled_from([",d", "~%", "~f"]), st.sampled_from([None, 0, 1, 300]), st.booleans(), st.just(0)
)


def bars(*marks, **more):
    options = {"key": "k", "form": "bars", "title": "T", "alternative": "A", "series": {"": COLOURS[0]}, "x": Axis()}
    return Chart(**options | more, marks=marks)


@st.composite
def charts(draw):
    form = draw(st.sampled_from(["bars", "intervals", "lines", "points", "ranks"]))
    names = draw(st.lists(AWKWARD, min_size=1, max_size=8, unique=True))
    y = FIGURES if form in ("lines", "points") else AWKWARD
    marks = draw(st.lists(st.builds(Mark, st.sampled_from(names), FIGURES, y, AWKWARD, FIGURES, FIGURES), max_size=6))
    guide = st.builds(Guide, st.sampled_from("xy"), FIGURES, AWKWARD, st.just(GREY), FIGURES, FIGURES, st.just(0.6))
    guides = draw(st.lists(guide, max_size=2))
    texts = {"title": draw(AWKWARD), "alternative": draw(AWKWARD), "series": dict.fromkeys(names, COLOURS[0])}
    return bars(*marks, form=form, guides=guides, x=draw(AXES), y=draw(AXES), wide=draw(st.booleans()), **texts)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(charts())
def test_any_texts_and_figures_give_a_well_formed_picture(chart):
    picture = fromstring(chart.svg().encode())
    numbers = " ".join(value for element in picture.iter() for value in element.attrib.values())
    assert "nan" not in numbers
    assert "inf" not in numbers


def test_a_name_with_control_characters_is_shown_and_bars_are_as_long_as_their_values():
    picture = fromstring(bars(Mark("", 30, "St. \x1a<b>\x1b"), Mark("", 10, "Other", "ten")).svg())
    texts = [text.text for text in picture.iter(f"{SVG}text")]
    assert {"St. \ufffd<b>\ufffd", "Other", "ten", "0", "30"} <= set(texts)
    long, short = (float(bar.get("width")) for bar in picture.iter(f"{SVG}rect"))
    assert long == pytest.approx(3 * short, abs=0.1)


@pytest.mark.parametrize(
    ("language", "axis", "values", "labels"),
    [
        ("en-gb", Axis(), [2], ["0", "1", "2"]),
        ("de", Axis(), [2900], ["0", "500", "1.000", "1.500", "2.000", "2.500", "3.000"]),
        ("en-gb", Axis(format="~%"), [0.018], ["0%", "0.5%", "1%", "1.5%", "2%"]),
        ("de", Axis(format="~f"), [-0.1, 0.3], ["−0,1", "−0,05", "0", "0,05", "0,1", "0,15", "0,2", "0,25", "0,3"]),
        ("en-gb", Axis(top=300, root=True), [], ["0", "5", "20", "50", "100", "200"]),
    ],
)
def test_ticks_are_round_numbers_in_the_readers_language(language, axis, values, labels):
    scale = Scale.of(axis, values)
    with translation.override(language):
        assert [scale.label(tick) for tick in scale.ticks] == labels


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_chart_is_drawn_within_six_gigabytes_of_address_space():
    code = (
        "import django, resource; resource.setrlimit(resource.RLIMIT_AS, (6 * 10**9,) * 2); django.setup()\n"
        "from reviewapp.dashboard.charts import *\n"
        "print(Chart(key='', form='bars', title='Drawn', alternative='', series={}, marks=[], x=Axis()).svg())"
    )
    assert "<title>Drawn</title>" in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize("along", [0, 1])
def test_an_upright_label_stays_within_the_length_of_its_guide(along):
    guide = Guide("x", 1, "a rather long label", along=along)
    picture = fromstring(bars(Mark("", 0, 0), Mark("", 2, 2), form="lines", y=Axis(), guides=[guide]).svg())
    [label] = (text for text in picture.iter(f"{SVG}text") if text.text == guide.text)
    [line] = (line for line in picture.iter(f"{SVG}polyline") if line.get("stroke-dasharray") == "4 4")
    middle = float(re.search(r",([\d.]+)\)", label.get("transform"))[1])
    ends = [float(point.split(",")[1]) for point in line.get("points").split()]
    assert min(ends) + 40 < middle < max(ends) - 40
