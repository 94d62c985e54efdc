import pandas as pd
import pytest

from driving.headless import Tab
from driving.tables import clinic, csv
from ml.data.drawing import Stroke

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4


def preview(tab):
    return tab.app.dataframe[0].value


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (PICTURE, "picture"), (b"a,b\n1,2\n", "one")])
def test_a_bad_file_is_explained_and_loses_nothing(tab, content, cause):
    tab.upload(csv(clinic()), "clinic.csv").upload(content, "bad.csv")
    assert cause in tab.errors
    assert "clinic.csv" in tab.open("classifiers").text


def test_one_class_and_no_numeric_column_are_named(tab):
    assert "only one class" in tab.upload(csv(clinic().assign(diagnosis="healthy"))).text
    assert "only one class" in tab.open("classifiers").notices
    assert "no numeric column" in tab.upload(csv(clinic()[["ward", "diagnosis"]])).text
    for path in ("classifiers", "hierarchical"):
        assert "no numeric column" in tab.open(path).text
        assert tab.charts


def test_a_second_file_that_differs_in_one_cell_gives_another_result(tab):
    frame = pd.DataFrame({"a": 0.5, "b": range(50_000)}).assign(b=lambda table: table["b"] % 7)
    assert tab.upload(csv(frame)).open("explore", view="summary").app.dataframe[0].value["max"][0] == 0.5
    frame.loc[31_234, "a"] = 99.5
    assert tab.upload(csv(frame)).open("explore", view="summary").app.dataframe[0].value["max"][0] == 99.5


def test_a_doubt_is_named_and_a_button_settles_it(tab):
    tab.upload(b"seen;dose\n03/04/2020;1.5\n05/06/2020;2.5\n07/08/2020;4.5\n")
    assert "03/04/2020" in tab.text
    before = preview(tab)["seen"][0]
    [button for button in tab.app.button if str(button.key).startswith("doubt")][1].click()
    assert {before, preview(tab.run())["seen"][0]} == {pd.Timestamp("2020-03-04"), pd.Timestamp("2020-04-03")}


def test_overrides_read_the_file_again_and_list_what_changed(tab):
    tab.upload(b"depth,flow\n1.5,-999\n2.5,7\n3.5,8\n").set("view", "reading")
    assert "1.5,-999" in tab.app.code[0].value
    assert preview(tab)["flow"][0] == -999
    tab.set("read-missing", "-999")
    assert pd.isna(preview(tab)["flow"][0])
    assert tab.app.dataframe[1].value[["line", "column", "was"]].to_numpy().tolist() == [[2, "flow", "-999"]]
    assert list(preview(tab.set("read-header_row", 0))) == ["column 1", "column 2"]


def test_another_encoding_can_be_chosen(tab):
    tab.upload("город,вес\nМосква,1.5\nКазань,2.5\n".encode("cp1251")).set("view", "reading").set(
        "read-encoding", "cp1251"
    )
    assert list(preview(tab)) == ["город", "вес"]


def test_roles_types_and_filters_in_a_link_reach_every_page(tab):
    tab.upload(csv(clinic()))
    tab.open("data", dataset="upload", role="ignored:dose", keep='["ward", ["north"], null, null]')
    north = (clinic()["ward"] == "north").sum()
    assert f"{north} rows and 3 features" in tab.text
    assert f"keeps {north} of the 120 rows" in tab.open("classifiers").text
    assert "all 3 features" in tab.text


def test_a_filter_that_keeps_nothing_can_be_widened(tab):
    tab.upload(csv(clinic())).set("filtered", ["age"]).set("filter-low-age", 500.0)
    assert "keeps 0 rows" in tab.errors
    assert len(preview(tab.set("filter-low-age", 60.0))) == (clinic()["age"] >= 60).sum()


def test_a_leaked_column_is_flagged(tab):
    frame = clinic()
    assert "almost perfectly" not in tab.upload(csv(frame)).text
    assert (
        "“billing” predicts “diagnosis” almost perfectly"
        in tab.upload(csv(frame.assign(billing=(frame["diagnosis"] == "cancer") * 9.5))).text
    )


def test_forgetting_leaves_no_table(tab):
    tab.upload(csv(clinic()))
    next(button for button in tab.app.button if button.label == "Forget my data").click()
    assert "Palmer penguins" in tab.run().text
    assert "no longer here" in tab.open("explore", dataset="upload").errors


def test_a_refused_type_is_undone_on_whichever_page_meets_it(tab):
    tab.upload(csv(clinic())).open("classifiers", dataset="upload", type=["number:ward", "category:dose"])
    assert "No value in “ward” reads as a number" in tab.notices
    assert not tab.errors
    assert tab.query["type"] == "category:dose"
    assert not tab.open("explore").notices


def test_data_can_be_forgotten_and_a_change_undone_while_the_page_shows_an_error(tab):
    tab.upload(csv(clinic())).set("target", "ward").set("filtered", ["age"]).set("filter-low-age", 500.0)
    assert "keeps 0 rows" in tab.errors
    assert "Forget my data" in [button.label for button in tab.app.button]
    assert len(preview(tab.press("Undo the last change"))) == 120
    assert "The target is “ward”" in tab.press("Undo the last change").text
    assert "The target is “diagnosis”" in tab.press("Undo the last change").text
    assert tab.app.button(key="undo-data").disabled


def test_the_filter_box_shows_the_bound_that_is_applied_and_results_state_it(tab):
    tab.upload(csv(clinic())).set("filtered", ["age"]).set("filter-low-age", 60.0)
    tab.open("data", dataset="upload", keep='["age", [], 45.5, 70]')
    assert [tab.app.number_input(key=f"filter-{side}-age").value for side in ("low", "high")] == [45.5, 70]
    expected_count = clinic()["age"].between(45.5, 70).sum()
    assert f"keeps {expected_count} of the 120 rows: “age” from 45.5 up to 70." in tab.open("classifiers").text


def test_a_filter_follows_a_changed_type(tab):
    frame = clinic().assign(level=["1.5", "10", "2", "none", "low", "none"] * 20, stage=[1, 2, 3] * 40)
    tab.upload(csv(frame)).open("data", dataset="upload", type=["number:level", "category:stage"])
    assert len(preview(tab.set("filtered", ["level", "stage"]).set("filter-high-level", 5.0))) == 40
    assert len(preview(tab.set("filter-labels-stage", ["3"]))) == 20


def test_each_tab_keeps_its_own_target_and_a_new_tab_gets_the_latest(tab):
    tab.upload(csv(clinic()))
    other, third = Tab(), Tab()
    other.app.session_state["visitor"] = third.app.session_state["visitor"] = tab.app.session_state["visitor"]
    other.open("explore", dataset="upload", target="diagnosis")
    tab.set("target", "ward")
    other.set("view", "scatter")
    assert tab.open("classifiers").query["target"] == "ward"
    assert third.open("classifiers", dataset="upload").query["target"] == "ward"


def test_the_error_of_a_broken_file_can_be_dismissed(tab):
    assert not tab.upload(csv(clinic()), "clinic.csv").upload(PICTURE, "bad.csv").press("Dismiss").errors
    assert "clinic.csv" in tab.text


def test_a_drawing_that_is_not_in_use_says_so_and_is_cleared_without_deselecting_the_table(tab):
    tab.upload(csv(clinic()), "clinic.csv")
    tab.app.session_state["visitor"].belongings.strokes = [Stroke("A", ((0.0, 0.0), (1.0, 1.0)), 0.3)]
    assert "is not in use" in tab.set("view", "draw").text
    assert "clinic.csv" in tab.press("Clear").open("explore").text


def test_an_ambiguity_that_changes_the_numbers_is_on_every_page_until_it_is_answered(tab):
    tab.upload(csv(clinic().assign(seen=[f"{2 + row % 9:02}/{1 + row % 12:02}/2020" for row in range(120)])))
    for path in ("explore", "k-means", "classifiers", "predict"):
        assert [button for button in tab.open(path).app.button if str(button.key).startswith("doubt")], path
    assert "Not yet answered" in tab.text
    [button for button in tab.app.button if str(button.key).startswith("doubt")][1].click()
    assert "Not yet answered" not in tab.run().text
    assert preview(tab.open("data"))["seen"][0] == pd.Timestamp("2020-01-02")
    assert not [button for button in tab.app.button if str(button.key).startswith("doubt")]


def test_one_click_puts_samples_in_rows_and_another_puts_them_back(tab):
    tab.upload(b"gene,s1,s2,s3\nA1,1.5,2.5,3.5\nB2,4.5,5.5,6.5\n")
    assert list(preview(tab.set("read-transpose", True))["B2"]) == [4.5, 5.5, 6.5]
    assert list(preview(tab.set("read-transpose", False))["s3"]) == [3.5, 6.5]


def test_a_change_of_type_parses_cells_as_the_reader_does(tab):
    rows = [("offen", "13.01.2023"), ("17,6", "unbekannt"), ("fehlt", "?!"), ("1.018,5", "folgt")] * 5
    tab.upload(("crp;datum;n\n" + "".join(f"{crp};{day};{n},5\n" for n, (crp, day) in enumerate(rows))).encode())
    shown = preview(tab.open("data", dataset="upload", type=["number:crp", "date:datum"]))
    assert list(shown["crp"].dropna()[:2]) == [17.6, 1018.5]
    assert shown["datum"][0] == pd.Timestamp("2023-01-13")
