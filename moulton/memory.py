"""A hint to the memory allocator, for work that makes and drops many large arrays."""

import numpy as np


def keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc stops handing smaller ones back to the system only to ask again.

    That takes a fifth off parsing a long file, and up to half off estimating on large data. Elsewhere it does nothing.
    """
    np.empty(30_000_000, np.uint8)
