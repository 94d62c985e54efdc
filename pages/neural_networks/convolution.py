"""Convolution: one kernel by hand, and then a network that learns its own."""

from components.convolution_views import kernels, network
from components.layout import View, show_views

VIEWS = {
    "kernel": View("Kernel", kernels.EXPLANATION, kernels.show_sliding),
    "wiring": View("Wiring", kernels.EXPLANATION, kernels.show_wiring),
    "training": View("Training", network.EXPLANATION, network.show_training),
    "mistakes": View("Mistakes", network.EXPLANATION, network.show_mistakes),
    "shift": View("Shift", network.EXPLANATION, network.show_shift),
    "draw": View("Draw", network.EXPLANATION, network.show_drawing),
}
show_views("Convolution", VIEWS)
