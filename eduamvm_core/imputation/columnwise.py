"""Work through the columns, on several cores where the table is large enough to gain by it."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import Progress

T = TypeVar("T")

_LARGE = 1000
_MOST_THREADS = 6


@cache
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401 - loads its BLAS, which the controller has to find

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """One thread is faster on matrices this small, and adds up in the same order however many cores there are."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


def columnwise(
    work: Callable[[int], T], columns: Sequence[int], rows: int, progress: Progress, doing: Message
) -> list[T]:
    """`OMP_NUM_THREADS` limits the threads, as it does in other numerical programs."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(int(allowed) if allowed.isdigit() else os.cpu_count() or 1, _MOST_THREADS)
    with one_blas_thread():
        if rows < _LARGE or threads < 2:
            return [work(column) for column in progress.over(columns, doing)]
        pool = ThreadPoolExecutor(threads)
        try:
            futures = [pool.submit(work, column) for column in columns]
            return [future.result() for future in progress.over(futures, doing)]
        finally:
            pool.shutdown(cancel_futures=True)
