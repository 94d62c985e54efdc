"""What this is, and the way in."""

import streamlit as st

from components.controls import read
from components.navigation import file_of
from ml.settings import Choice

# Heading, sentence, and a link's label, page and settings.
WAYS_IN = [
    (
        ":material/podium: To teach",
        "Two lectures are ready, step by step. Add your own, and let the hall follow on their screens.",
        ("Open the lessons", "lessons", {}),
    ),
    (
        ":material/school: To learn",
        "Move a slider and the model is trained again at once. “Explain” gives the formula.",
        ("Watch a tree of clusters grow", "hierarchical", {"view": "steps"}),
    ),
    (
        ":material/table: With your own data",
        "Upload a table once, and it follows you to every page. Text and gaps are fine.",
        ("Upload a CSV or a workbook", "data", {"view": "table"}),
    ),
]
OUTLINE = {
    "Foundations": {
        "regression": "Lines, curves and descent",
        "bias-variance": "Bias and variance",
        "cross-validation": "Cross-validation",
        "metrics": "Thresholds and metrics",
    },
    "Find structure without labels": {
        "explore": "A first look at a table",
        "distances": "What “near” means",
        "k-means": "K-means",
        "hierarchical": "Hierarchical clustering",
        "curse": "The curse of dimensionality",
        "pca": "Principal components",
        "embeddings": "UMAP and t-SNE",
    },
    "Learn from labels": {
        "classifiers": "Classifiers and their scores",
        "trees": "Trees and rules",
        "svm": "Margins and kernels",
        "ensembles": "Forests and boosting",
        "features": "Choosing features",
        "higgs": "Case study: the Higgs boson",
    },
    "Neural networks": {
        "perceptron": "One neuron",
        "network": "The network playground",
        "depth": "Why depth is hard",
        "convolution": "Convolution",
        "belief-nets": "Learning without labels",
        "sequences": "Sequences and trees",
    },
    "Your analysis": {"compare": "Compare and report", "predict": "Predict new cases"},
}


PART = Choice("view", "Part", "", {"map": "The map of architectures", "costs": "What they cost"})  # alone, for a lesson


# These two import what they need themselves, so that the words are on screen while it loads.
def show_architectures(part: str) -> None:
    from components import architectures

    if part != "costs":
        architectures.show_map()
    if part != "map":
        architectures.show_costs()


def draw_picture() -> None:
    from components.chart import chart
    from components.figures.overview import overview
    from components.jobs import run
    from ml.boundaries import study
    from ml.data import load

    moons = run(load, "moons", {"size": 160, "noise": 0.15}, pace="inline")
    chart(overview(run(study, moons, "svm", {"c": 3.0, "gamma": 1.0}, pace="inline")), "overview", height=0.5)


def welcome() -> None:
    st.title("ML Lectern", anchor=False)
    st.text(
        "Machine learning, live. An algorithm turns examples into a model, and the model answers for cases it has "
        "never seen: in medical diagnosis, finance and fraud detection, retail, travel and social networks."
    )
    picture = st.container(key="picture")
    for column, (title, sentence, (label, path, settings)) in zip(st.columns(3, border=True), WAYS_IN, strict=True):
        column.markdown(f"**{title}**  \n{sentence}")
        column.page_link(
            file_of(path), label=f":primary[{label}]", icon=":material/arrow_forward:", query_params=settings
        )
    for column, (part, demos) in zip(st.columns(len(OUTLINE)), OUTLINE.items(), strict=True):
        with column.container(gap=None):
            st.markdown(f"**{part}**")
            for path, label in demos.items():
                st.page_link(file_of(path), label=f":primary[{label}]")
    st.caption(
        "After lectures by N. Amoroso (Tirana, 2020) and S. Gleyzer (UPRM, 2019). The picture is of simulated data."
    )
    with picture:
        draw_picture()


if not (part := read(PART)):
    welcome()
show_architectures(part)
