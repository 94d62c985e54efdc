"""Write the fixtures that pin a release. Run it once, in a checkout of that release:

PYTHONPATH=.:tests python tests/compatibility/record_release.py tests/compatibility/releases/VERSION
"""

import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path

from components.navigation import DATA_KEYS, TITLES
from driving.headless import Tab
from driving.recording import list_url_values, record_page
from driving.snippets import run_snippet
from driving.tables import clinic, csv, visits
from ml.settings import Choice, Switch

ROOT = Path(__file__).parents[2]
PUBLIC_NAMES = {
    "ml": ["DataError"],
    "ml.data": ["read_table"],
    "ml.data.reading": ["read_table", "ReadOptions"],
    "ml.evaluation": ["cross_validate"],
    "ml.clustering": ["hierarchy"],
    "ml.projection": ["pca"],
    "ml.networks.estimators": ["NetworkClassifier", "NetworkRegressor"],
    "ml.models.rulefit": ["RuleFitClassifier", "RuleFitRegressor"],
    "ml.selection.ranking": ["FilterSelector", "ForestSelector"],
    "ml.selection.wrappers": ["ImportanceSelector", "SearchSelector"],
    "ml.selection.lasso": ["LassoSelector"],
    "ml.selection.regularised_tree": ["RegularisedTreeSelector"],
}
PUBLIC_NAMES["ml.selection"] = [name for names in PUBLIC_NAMES.values() for name in names if name.endswith("Selector")]
TABLES = {"clinic.csv": clinic(), "visits.csv": visits()}
REGRESSION = {"target": "age"}
SCRIPTS = {
    "classifiers": ("clinic.csv", {"models": ["logistic", "mlp", "rulefit", "forest"]}),
    "regressors": ("clinic.csv", {"models": ["linear", "mlp", "rulefit"], **REGRESSION}),
    "tuning": ("clinic.csv", {"tuned": "true", "balanced": "true"}),
    "filter-selector": ("clinic.csv", {"selector": "auc,k:2"}),
    "forest-selector": ("clinic.csv", {"selector": "forest,k:2"}),
    "importance-selector": ("clinic.csv", {"selector": "importance,k:2,draws:10"}),
    "search-selector": ("visits.csv", {"selector": "forward,k:2,model:logistic"}),
    "lasso-selector": ("clinic.csv", {"selector": "lasso,rule:least", "models": ["linear"], **REGRESSION}),
    "regularised-tree-selector": ("clinic.csv", {"selector": "tree,discount:0.5"}),
}
ANALYSES = {
    "selector-tuning-filter": (
        "clinic.csv",
        {"selector": "forward,k:2,model:qda", "tuned": "true", "keep": '["dose", [], 1.5, 8.5]', "seed": 3},
    ),
    "roles-and-types": (
        "clinic.csv",
        {"role": ["weight:dose"], "keep": '["ward", ["east", "north"], null, null]', "best": 2, "balanced": "true"},
    ),
    "groups": ("visits.csv", {"repeats": 2, "selector": "lasso"}),
    "time": (
        "visits.csv",
        {"scheme": "time", "role": ["ignored:patient_id"], "target": "marker", "models": ["linear"]},
    ),
    "shuffled-built-in": (None, {"dataset": "penguins", "shuffled": "true"}),
}
DEFAULTS = {"models": ["logistic"], "folds": 3}
MAX_EXPLORED_OPTIONS = 16


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def open_comparison(table_name, query):
    tab = Tab().upload(csv(TABLES[table_name]), table_name) if table_name else Tab()
    return tab.open("compare", DEFAULTS | query)


def record_signatures(directory):
    def list_parameters(item):
        parameters = [] if item.__name__ == "DataError" else inspect.signature(item).parameters.values()
        return [str(parameter.replace(annotation=parameter.empty)) for parameter in parameters]

    signatures = {
        f"{module}.{name}": list_parameters(getattr(import_module(module), name))
        for module, names in PUBLIC_NAMES.items()
        for name in names
    }
    write_json(directory / "signatures.json", signatures)


def record_snippets(directory):
    snippets = {}
    for page in ("analysis", "reading-tables", "feature-selection"):
        [code] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"))
        snippets[page] = {"code": code, "result": run_snippet(page, code)}
    write_json(directory / "snippets.json", snippets)
    [lesson] = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8"))
    (directory / "lessons" / "documented.toml").write_text(lesson, encoding="utf-8")


def record_scripts(directory):
    for name, (table_name, query) in SCRIPTS.items():
        with record_page() as page:
            open_comparison(table_name, query | {"view": "export"})
        (directory / "scripts" / f"{name}.zip").write_bytes(page.download("analysis.zip"))
        (directory / "scripts" / f"{name}.csv").write_bytes(page.download("scores.csv"))
    tab = Tab()
    tab.app.session_state["code"] = True
    with record_page() as page:
        tab.open("hierarchical", linkage="diana")
    (directory / "scripts" / "diana.zip").write_bytes(page.download("hierarchical.zip"))


def record_analyses(directory):
    """Save each analysis after one look at its locked test set, beside the scores that the page showed."""
    for name, (table_name, query) in ANALYSES.items():
        tab = open_comparison(table_name, query | {"view": "test", "locked": "true"}).press("Test ")
        [test_score] = re.findall(r"On the .*? locked away, its .*? is \S+\d", tab.text)
        with record_page() as page:
            tab.set("view", "export")
        (directory / "analyses" / f"{name}.json").write_bytes(page.download("analysis.json"))
        (directory / "analyses" / f"{name}.csv").write_bytes(page.download("scores.csv"))
        (directory / "analyses" / f"{name}.txt").write_text(test_score + "\n", encoding="utf-8")
    for table_name, frame in TABLES.items():
        (directory / "tables" / table_name).write_bytes(csv(frame))


def record_lesson(directory):
    tab = Tab().open("lessons")
    tab.give("Open a lesson", (ROOT / "components" / "lessons" / "part-two.toml").read_bytes(), "lesson.toml")
    with record_page() as page:
        tab.run()
    [file_name] = [name for name in page.downloads if name.endswith(".toml")]
    (directory / "lessons" / "downloaded.toml").write_bytes(page.download(file_name))


def explore_page(path, seen):
    """Follow each option of each choice, breadth first; return the links that revealed something not in `seen`."""
    links, queue, explored_keys = [], [{}], set(DATA_KEYS)
    for query in queue:
        tab = Tab()
        tab.app.session_state["code"] = True
        with record_page() as page:
            tab.open(path, query)
        settings, downloads = {}, {}
        for key, declared in page.settings.items():
            values = list(dict.fromkeys(value for setting in declared for value in list_url_values(setting)))
            scope = "" if key in DATA_KEYS else path
            if not seen >= (found := {(scope, key, value) for value in [None, *values]}):
                seen |= found
                settings[key] = values
            setting = declared[-1]
            is_branch = isinstance(setting, Switch) or (isinstance(setting, Choice) and not setting.ordered)
            if is_branch and key not in explored_keys and len(values) <= MAX_EXPLORED_OPTIONS:
                explored_keys.add(key)
                queue += [query | {key: value} for value in values if setting.parse([value]) != setting.default]
        for file_name in page.downloads:
            if (path, file_name) not in seen:
                seen.add((path, file_name))
                downloads[file_name] = page.list_download_parts(file_name)
        if settings or downloads or not query:
            links.append({"page": path, "query": query, "settings": settings, "downloads": downloads})
    return links


def record_links(directory):
    seen = set()
    with (directory / "links.jsonl").open("w", encoding="utf-8") as file:
        for path in TITLES:
            for link in explore_page(path, seen):
                print(json.dumps(link, ensure_ascii=False), file=file, flush=True)


if __name__ == "__main__":
    output_directory = Path(sys.argv[1])
    for subdirectory in ("analyses", "lessons", "scripts", "tables"):
        (output_directory / subdirectory).mkdir(parents=True, exist_ok=True)
    for record in (record_signatures, record_snippets, record_lesson, record_scripts, record_analyses, record_links):
        record(output_directory)
