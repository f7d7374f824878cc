"""The names of methods and networks. Each is a module, imported only when it is used."""

from bearingtwin.schema import unknown

METHODS = ("source_only", "ddc", "ftnn", "dtn", "iwc", "iwcm", "ddatn")
WINDOW_NETWORKS = ("envelope",)
NETWORKS = (*WINDOW_NETWORKS, "lenet", "orders", "linear")


def method_module(name: str) -> str:
    return f"bearingtwin.training.methods.{known_method(name)}"


def network_module(name: str) -> str:
    if name not in NETWORKS:
        raise ValueError(unknown("network", name, list(NETWORKS)))
    return f"bearingtwin.training.networks.{name}"


def known_method(name: str) -> str:
    if name not in METHODS:
        raise ValueError(unknown("method", name, list(METHODS)))
    return name


def known_window_network(name: str) -> str:
    if name not in WINDOW_NETWORKS:
        raise ValueError(unknown("network", name, list(WINDOW_NETWORKS)))
    return name
