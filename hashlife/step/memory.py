"""Remembered answers that hold nodes, and so must stay within the memory budget."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from hashlife.base.errors import MemoryBudgetError
from hashlife.base.progress import check_cancelled
from hashlife.base.settings import stats

Answer = TypeVar("Answer")

# An entry takes a few hundred bytes in Python, and keeps some nodes alive in the store.
_BUDGET_PER_ENTRY = 4096


class Memory:
    """A cache that forgets everything when it is full, or when the store runs out of room."""

    def __init__(self) -> None:
        self.capacity = stats().budget // _BUDGET_PER_ENTRY
        self._answers: dict[Hashable, Any] = {}
        self.get = self._answers.get

    def put(self, key: Hashable, answer: object) -> None:
        if len(self._answers) >= self.capacity:
            self._answers.clear()
        self._answers[key] = answer

    def recall(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """The answer under this key, which is computed if it is not remembered."""
        answer: Answer | None = self.get(key)
        if answer is None:
            check_cancelled()
            try:
                answer = compute()
            except MemoryBudgetError:
                self._answers.clear()
            if answer is None:  # tried again out here, where the traceback holds no nodes
                answer = compute()
            self.put(key, answer)
        return answer
