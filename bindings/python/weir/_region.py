"""Named regions of a Python program."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Generator
from typing import Any, TypeVar, cast

from . import _native

Function = TypeVar("Function", bound=Callable[..., Any])


@types.coroutine
def _timed_steps(timer: region, steps: Any) -> Generator[Any, Any, Any]:
    """Drive a generator or an awaitable. While it is suspended, the thread does other work."""
    resume, value = steps.send, None
    while True:
        try:
            with timer:
                result = resume(value)
        except StopIteration as stop:
            return stop.value
        try:
            resume, value = steps.send, (yield result)
        except BaseException as exception:
            resume, value = steps.throw, exception


class region(_native.Region):
    """Times a `with` block, or each call of a function that it decorates, for `weir run`."""

    __slots__ = ()

    def __call__(self, function: Function) -> Function:
        if isinstance(function, (staticmethod, classmethod)):
            return cast(Function, type(function)(self(function.__func__)))
        if inspect.isclass(function) or not callable(function):
            raise TypeError(f"a region decorates only functions, not {function!r}")
        if inspect.isasyncgenfunction(function):
            raise TypeError("a region cannot decorate an asynchronous generator: use `with` in it")

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        def generate(*arguments: Any, **keywords: Any) -> Any:
            return (yield from _timed_steps(self, function(*arguments, **keywords)))

        async def wait(*arguments: Any, **keywords: Any) -> Any:
            return await _timed_steps(self, function(*arguments, **keywords))

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        wrapper = wait if inspect.iscoroutinefunction(function) else wrapper
        return cast(Function, functools.wraps(function)(wrapper))
