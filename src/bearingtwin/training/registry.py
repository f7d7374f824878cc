"""The names of the built-in methods, networks and inputs. Each is imported only when it is used."""

from bearingtwin.schema import unknown
from bearingtwin.training.plugins import checked_plugin, is_plugin

# Each is a module of training/methods/ or training/networks/, and its class.
WITHOUT_TARGET = {"source_only": "SourceOnly", "mixstyle": "MixStyle", "group_dro": "GroupDRO"}
METHODS = {
    **WITHOUT_TARGET,
    "ddc": "DDC",
    "ftnn": "FTNN",
    "dtn": "DTN",
    "iwc": "IWC",
    "iwcm": "IWCM",
    "ddatn": "DDATN",
    "adabn": "AdaBN",
    "coral": "CORAL",
    "dan": "DAN",
    "jmmd": "JMMD",
    "lmmd": "LMMD",
    "dann": "DANN",
    "cdan": "CDAN",
    "mcd": "MCD",
    "mdd": "MDD",
    "pada": "PADA",
    "osbp": "OSBP",
}
WINDOW_NETWORKS = {  # these suit any input that cross_rig offers
    "envelope": "Envelope",
    "cnn": "CNN",
    "plain_cnn": "PlainCNN",
    "wdcnn": "WDCNN",
    "resnet18": "ResNet18",
}
NETWORKS = WINDOW_NETWORKS | {
    "lenet": "LeNet",
    "families": "Families",
    "evidence": "Evidence",
    "flat": "Flat",
}
# Each is a module of training/inputs/, and says whether it needs the bearing and its speed.
WINDOW_INPUTS = {"time": False, "spectrum": False, "orders": True}
INPUTS = WINDOW_INPUTS | {"envelope_features": True, "raw_features": True, "families": True, "evidence": True}


def method_class(name: str) -> str:
    """Return where a method's class is, as `module:Class` or `FILE.py:Class`."""
    return name if is_plugin(name) else f"bearingtwin.training.methods.{name}:{METHODS[known_method(name)]}"


def network_class(name: str) -> str:
    """Return where a network's class is, as `module:Class` or `FILE.py:Class`."""
    if is_plugin(name):
        return name
    return f"bearingtwin.training.networks.{name}:{NETWORKS[_known('network', name, list(NETWORKS))]}"


def input_module(name: str) -> str:
    """Return the name of the module that computes an input."""
    return f"bearingtwin.training.inputs.{_known('input', name, list(INPUTS))}"


def known_method(name: str) -> str:
    """Return `name`, or raise a `ValueError` if it is neither a built-in method nor a user's class."""
    return _known_or_plugin("method", name, list(METHODS))


def known_window_network(name: str) -> str:
    """Return `name`, or raise a `ValueError` if it is no network that a config may choose."""
    return _known_or_plugin("network", name, list(WINDOW_NETWORKS))


def known_window_input(name: str) -> str:
    """Return `name`, or raise a `ValueError` if it is no input that a config may choose."""
    return _known("input", name, list(WINDOW_INPUTS))


def _known_or_plugin(kind: str, name: str, names: list[str]) -> str:
    if is_plugin(name):
        return checked_plugin(name)
    if name not in names:
        raise ValueError(f"{unknown(kind, name, names)} (your own is named as FILE.py:Class)")
    return name


def _known(kind: str, name: str, names: list[str]) -> str:
    if name not in names:
        raise ValueError(unknown(kind, name, names))
    return name
