"""Provides one `replace` function that copies any frozen value with some fields changed.

Most are msgspec Structs, because a dataclass takes about a millisecond to define here and many more on a
Zero. Those in `rules` are dataclasses, to keep it on the standard library.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

__all__ = ["replace"]

if TYPE_CHECKING:  # mypy checks the keywords of dataclasses.replace against the fields.
    from dataclasses import replace
else:

    def replace(value, /, **changes):
        if isinstance(value, Struct):
            return structs.replace(value, **changes)
        return dataclasses.replace(value, **changes)
