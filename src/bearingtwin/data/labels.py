"""One spelling for each class."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from bearingtwin.recordings import HEALTHY

_SPELLINGS = {
    HEALTHY: "healthy health normal n nc h ok good baseline faultfree nofault undamaged intact gesund 正常",
    "inner": "inner ir if irf i bpfi innenring 内圈",
    "outer": "outer or of orf o bpfo aussenring 外圈",
    "ball": "ball balls b bf ba re bsf roller rolling rollingelement wälzkörper 滚动体",
    "cage": "cage ftf retainer käfig 保持架",
}
_CLASSES = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = re.compile(r"(raceway|race|ring|fault|faulty|defect|damage|bearing|condition|state)+$")
UNLABELLED = "unlabelled"
UNKNOWN_CLASS = "unknown"  # a prediction: none of the classes that the model has learnt
UNKNOWN = {"", "?", "-", UNKNOWN_CLASS, UNLABELLED, "unlabeled", "n/a", "#n/a", "na", "nan", "null"}


@lru_cache(1024)
def class_of(text: str) -> str:
    """Return the one spelling of a label: `IR`, `Inner race` and `inner` are all `inner`.

    A class of the user's own is put in lower case. Several faults are joined by `+` in a fixed order, so that
    `OR & IR` is `inner+outer`.
    """
    own = " ".join(unicodedata.normalize("NFC", text).lower().split())
    if known := _known(own):
        return known
    parts = [_known(part) for part in re.split(r"[+&,;/]|[ _]and[ _]", own)]
    if not all(parts):  # only a plus sign joins a class of the user's own to another
        parts = [_known(part) or part.strip() for part in own.split("+")]
    if not all(parts):
        return own
    faults = set(map(str, parts))
    return "+".join([*(each for each in _SPELLINGS if each in faults), *sorted(faults - _SPELLINGS.keys())])


def _known(text: str) -> str | None:
    squeezed = re.sub(r"[\s_.-]", "", text.casefold())
    return _CLASSES.get(squeezed) or _CLASSES.get(_FILLERS.sub("", squeezed[:60]))


# A class in the config, which may be spelt in any way that the sheet may.
Label = Annotated[str, AfterValidator(class_of)]
