"""A recursive network on an expression that the user types, and its contest with a recurrent one."""

import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, seed, write
from components.figures.networks import sequences as figures
from components.jobs import live
from ml.networks.arrays import size_of
from ml.sequences import expressions, recursive
from ml.sequences.recursive import DEEPEST_TRAINED, DEPTHS
from ml.settings import Text, scale

EXPLANATION = (
    "A recurrent network follows a chain; a *recursive* one follows a tree. Each word is a learnt vector, and one "
    "matrix joins two vectors into their parent's, at every node of a tree of any size:",
    layout.formula(r"p = \tanh\left(W \begin{bmatrix} \text{left} \\ \text{right} \end{bmatrix} + b\right)"),
    "An operation takes in its arguments one by one, so MAX(2, 9) is ((MAX, 2), 9), and each node holds the answer "
    "so far. A softmax reads that answer from the vector. MED is the median; of two, the lower.",
    "The recursive network is handed the tree. The recurrent one reads the same words in a row, and must work out the "
    "brackets for itself. Sentences and scenes have such trees too.",
)
_TAUGHT = (
    f"Trained on {recursive.EXAMPLES:,} generated expressions of up to {DEEPEST_TRAINED} levels and "
    f"{recursive.MOST_NODES} nodes, with the value of every node."
)
_EXPRESSION = Text(
    "expression",
    "Expression",
    "MAX(2, MIN(7, MED(9, 4, 6)), 3)",
    help="MIN, MAX or MED of two or three arguments: single digits, or further expressions.",
)
_OTHERS = {
    "First example": _EXPRESSION.default,
    "The same, regrouped": "MIN(7, MAX(2, 3), MED(9, 4, 6))",
    "A deeper one": "MIN(8, MAX(1, MED(3, MIN(9, MAX(5, MED(0, 7, 2))), 6)))",
}


def show_tree() -> None:
    with stage.sidebar():
        text = control(_EXPRESSION, resets=["step"])
        for label, other in _OTHERS.items():
            st.button(label, on_click=_set_expression, args=(other,), width="stretch")
    chosen_seed, tree = seed(), expressions.lay_out(expression := expressions.parse(text))
    with live(recursive.learn, chosen_seed, public=True) as (weights, growing):
        said = (beliefs := recursive.beliefs(weights, tree)).argmax(axis=1)
        layout.lead(
            f"{expression} is {tree.values[-1]}, and the network says {said[-1]}{' so far' * growing}. It has "
            f"{(said == tree.values).sum()} of the {len(said)} nodes right.",
            "Type your own.",
        )
        chart(figures.tree(tree, beliefs), "tree", step="step", start=-1, frames_per_second=1.5, growing=growing)
        layout.footnotes(None, [f"The same {size_of(weights):,} parameters serve a tree of any size.", _TAUGHT])


def show_contest() -> None:
    with stage.sidebar():
        epochs = control(scale("epochs", "Epochs", recursive.EPOCHS, (1, 3, 10, 30, 60)))
    with live(recursive.contest, epochs, seed(), public=True) as (found, growing):
        tree, chain, commonest = found[-1].accuracies[:, DEPTHS.index(DEEPEST_TRAINED) + 1 :].mean(axis=1)
        layout.lead(
            f"On deeper expressions than either has seen, the recursive network scores {tree:.0%}{' so far' * growing}"
            f", and the recurrent one {chain:.0%}. The commonest answer scores {commonest:.0%}.",
            "Give both more epochs.",
        )
        chart(figures.contest(found), "contest", step="step", start=-1, frames_per_second=3, growing=growing)
        tested = f"Tested on {recursive.TESTS} fresh draws of each depth, of up to {recursive.MOST_NODES_TESTED} nodes."
        layout.footnotes(None, [_TAUGHT, tested, "Short expressions are few, so those recur in training."])


def _set_expression(text: str) -> None:
    write(_EXPRESSION, text)
    st.query_params.pop("step", None)
