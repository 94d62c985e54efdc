"""Why depth needs ReLU, careful starting weights, and a cure for overfitting."""

from components.depth_views import overfitting, signals
from components.layout import View, show_views

VIEWS = {
    "activations": View("Slopes", signals.ACTIVATIONS, signals.show_activations),
    "gradients": View("Gradients", signals.GRADIENTS, signals.show_gradients),
    "dead": View("Dead units", signals.GRADIENTS, signals.show_dead_units),
    "start": View("Start", signals.START, signals.show_start),
    "shape": View("Shape", signals.SHAPE, signals.show_shape),
    "penalty": View("L1, L2", overfitting.PENALTY, overfitting.show_penalty),
    "dropout": View("Dropout", overfitting.THINNING, overfitting.show_dropout),
    "augmentation": View("Augment", overfitting.AUGMENTATION, overfitting.show_augmentation),
}
show_views("Depth", VIEWS)
