"""From a public file to a signal table."""

from pathlib import Path

import numpy as np

from bearingtwin.data.catalogue import PublicFile
from bearingtwin.data.download import fetch
from bearingtwin.data.matlab import read_matlab
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256
from bearingtwin.tables.signals import write_signal


def ingest(output: Path, public: PublicFile, downloads: Path) -> None:
    path = fetch(public, downloads)
    samples = read_matlab(path, public.variable)[: public.samples]
    if not np.isfinite(samples).all():
        raise BearingtwinError(f"{path} holds samples that are not numbers")
    write_signal(
        output, samples, public.sample_rate_hz, file=f"{public.rig}/{public.file}", sha256=sha256(path)
    )
