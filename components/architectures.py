"""The home page's map of architectures, with what they cost and when they broke records."""

import streamlit as st

from components import layout
from components.chart import chart
from components.controls import control
from components.figures.networks import architectures as figures
from components.navigation import file_of
from ml.networks.costs import costs
from ml.settings import Number, scale

# A name, its idea, and its demo's page and view. One with no page is described only.
MAP = [
    ("Feed-forward", "Layers of weighted sums, each bent by an activation.", "network", "playground"),
    ("Convolutional", "Small filters, shared over every place in an image.", "convolution", "training"),
    ("Deep belief", "Layers pretrained without labels, then fine-tuned.", "belief-nets", "pretraining"),
    ("Recurrent", "One cell, run along a sequence, with a state.", "sequences", "unrolled"),
    ("Recursive", "One matrix, run over every node of a tree.", "sequences", "tree"),
    ("Graph", "Each node updates itself from its neighbours.", "", ""),
    ("Deep Q-learning", "A network learns the future reward of each action.", "", ""),
    ("Neural Turing machine", "A network learns to read and write a memory.", "", ""),
    ("Memory", "A network looks up stored facts to answer a question.", "", ""),
]
# The records that Amoroso's lecture lists, with the first author of each.
RECORDS = {
    2013: ["reading printed text (Breuel)"],
    2014: [
        "recognising speech (Sak)",
        "synthesising speech (Fan)",
        "telling languages apart (Gonzalez-Dominguez)",
        "translating (Sutskever)",
        "parsing sentences and captioning images (Vinyals)",
        "describing video (Donahue)",
        "classifying social signals (Brueckner)",
        "animating talking heads (Soong)",
    ],
}
_UNITS = scale("units", "Units in a layer", 64, (16, 32, 64, 128, 256, 512, 1024))
_LAYERS = Number("layers", "Hidden layers, if pretrained", 2, 1, 10, 1)


def show_map() -> None:
    st.subheader("A map of the architectures", anchor=False)
    chart(figures.sketches(), "architectures", height=0.36)
    cells = [cell for _ in range(0, len(MAP), 3) for cell in st.columns(3, border=True)]
    for cell, (name, idea, path, view) in zip(cells, MAP, strict=True):
        with cell.container(gap=None):
            st.markdown(f"**{name}.** {idea}")
            if path:
                st.page_link(
                    file_of(path),
                    label=":primary[See it train]",
                    icon=":material/arrow_forward:",
                    query_params={"view": view},
                )
            else:
                st.badge("Described only", color="gray")


def show_costs() -> None:
    st.subheader("What depth and structure cost", anchor=False)
    counter, timeline = st.columns([2, 1], gap="large")
    with counter:
        left, right = st.columns(2)
        with left:
            units = control(_UNITS)
        with right:
            layers = control(_LAYERS)
        layout.lead("A weight that is shared is stored once, and used many times.", "Double the units.")
        chart(figures.costs(costs(units, layers)), "costs", height=0.8)
    with timeline:
        st.markdown("**When deep learning began to break records**")
        for year, records in RECORDS.items():
            st.markdown(f"**{year}:** {', '.join(records)}.")
        st.caption("As listed in N. Amoroso's lecture.")
