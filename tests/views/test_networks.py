"""The pages on networks, driven as a user would. `test_every_page` opens each view with its defaults."""

import io
import json

import pytest
from PIL import Image

from components import jobs
from components.architectures import MAP
from components.navigation import file_of
from driving.headless import Tab
from driving.tables import clinic, csv
from ml.networks.presets import PRESETS


def captions(tab, chart):
    return [frame["name"] for frame in tab.charts[chart]["frames"]]


def test_a_perceptron_by_hand_and_by_learning(tab):
    assert "4 of the 4 rows of AND" in tab.open("perceptron").text
    assert "4 of the 4 rows of OR" in tab.open("perceptron", gate="or", bias=-0.5).text
    assert "cycles for ever" in tab.open("perceptron", view="learning", problem="xor").text
    tab.upload(csv(clinic()))
    assert "Given up" in tab.open("perceptron", view="learning", problem="data").text
    assert "Filled 2 missing numbers" in tab.text


def test_the_playground_is_small_to_send_and_scores_the_frame_it_rests_on(tab):
    tab.open("network")
    assert len(json.dumps(tab.charts["network"], separators=(",", ":"))) < 2_000_000
    assert PRESETS["spirals"].reason in tab.text
    tab.open("network", step=10)
    assert f"Accuracy {float(captions(tab, 'network')[10].split()[-1][:-2]) / 100:.3f}" in tab.text
    assert list(tab.charts) == ["network", "confusion", "roc"]


def test_a_preset_explains_itself_only_while_it_is_unchanged(tab):
    tab.open("network", rate=0.1).set("preset", "overshoot")
    assert tab.query == {"preset": "overshoot"}
    assert PRESETS["overshoot"].reason in tab.text
    assert "diverged" in tab.notices
    tab.set("rate", 0.01)
    assert PRESETS["overshoot"].reason not in tab.text
    assert not tab.notices
    assert "R²" in tab.text


def test_training_on_and_layers_of_their_own_widths(tab):
    tab.open("network", {"units-1": 12, "epochs": 10, "inputs": "product"})
    assert "3, 12, 8, 1 units; the first 8 of each are drawn" in tab.text
    before = captions(tab, "network")[0]
    assert tab.press("Train on").query["epochs"] == "30"
    assert captions(tab, "network")[0] == before
    assert captions(tab, "network")[-1].startswith("Epoch 30.")


@pytest.mark.parametrize("view", ["playground", "hidden"])
def test_one_feature_and_a_numeric_target_give_a_curve(tab, view):
    tab.open("network", view=view, dataset="mtcars", features="wt", layers=1, units=1, epochs=10)
    assert next(iter(tab.charts.values()))["frames"][-1]["layout"]["shapes"][-1]["path"].count("L") > 20


def test_the_kernel_can_be_edited(tab):
    assert "map of 14 × 14" in tab.open("convolution", stride=2, padding=1).text
    before = captions(tab, "sliding")
    assert captions(tab.set("k22", 3.0), "sliding") != before
    assert "k22" not in tab.set("kernel", "blur").query
    assert "60 values into a map of 58" in tab.open("convolution", source="wave").text


def test_a_picture_is_used_or_explained(tab):
    Image.radial_gradient("L").save(file := io.BytesIO(), "PNG")
    assert "Upload a picture" in tab.open("convolution", source="picture").text
    assert "cannot be read as a picture" in tab.give("Your picture", b"not a picture", "notes.png").errors
    tab.give("Your picture", file.getvalue(), "disc.png")
    assert "256 × 256 pixels, is used in grey at 96 × 96" in tab.text
    assert "Upload a picture" in Tab().open("convolution", source="picture").text


def test_a_bad_expression_or_series_is_explained_beside_its_control(tab):
    tab.open("sequences", view="tree", expression="MAX(1, **)")
    assert "“*” where a single digit" in tab.errors
    assert "MIN(4, 9) is 4, and the network says 4" in tab.set("expression", "min(4,9)").text
    tab.upload(csv(clinic()))
    assert "“marker” has 2 gaps" in tab.open("sequences", view="forecast", column="marker").errors
    assert not tab.set("column", "age").errors


def test_a_run_on_built_in_data_is_shared_even_by_users_with_their_own(tab, monkeypatch):
    tab.upload(csv(clinic())).open("belief-nets", epochs=1, hidden=6)
    monkeypatch.setattr(jobs, "start_job", None)
    assert Tab().open("belief-nets", epochs=1, hidden=6).charts == tab.charts


def test_the_map_links_to_views_that_exist_and_marks_the_rest():
    for _, _, path, view in MAP:
        assert not path or f'"{view}": View(' in file_of(path).read_text(encoding="utf-8")
    described = {name for name, _, path, _ in MAP if not path}
    assert described == {"Graph", "Deep Q-learning", "Neural Turing machine", "Memory"}
