"""`replace` for any frozen value.

Most are msgspec Structs, because a dataclass takes about a millisecond to define here and many more on a
Zero. Those in `rules` are dataclasses, to keep it on the standard library.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

__all__ = ["replace"]

if TYPE_CHECKING:  # mypy knows how to check this one's keywords
    from dataclasses import replace
else:

    def replace(value, /, **changes):
        return (structs.replace if isinstance(value, Struct) else dataclasses.replace)(value, **changes)
