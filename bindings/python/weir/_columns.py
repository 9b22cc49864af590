"""Tables and their columns. NumPy and pandas are imported only by what returns their types."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from . import _native

if TYPE_CHECKING:
    import pandas
    from numpy.typing import DTypeLike, NDArray


class _Lender:
    """Arrow's PyCapsule interface, which lets a producer keep to its own schema."""

    def __init__(self, array: _native.Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array._describe()[3]

    def __arrow_c_schema__(self) -> object:
        return self._array._lend_schema()

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._array._lend_schema(), self._array._lend_array()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._array._lend_stream()


class Column(_Lender, ABC):
    """One value for each row of a table. It needs neither the table nor the log to stay."""

    def __init__(self, array: _native.Array) -> None:
        super().__init__(array)
        self._kind, self.name, self.description, _ = array._describe()

    def __repr__(self) -> str:
        return f"<weir.{type(self).__name__} {self.name}: {len(self)} rows>"

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_list())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        if copy is False:
            raise ValueError(f"NumPy cannot hold the column {self.name} without a copy")
        return numpy.asarray(numpy.fromiter(self, object, len(self)), dtype)

    @abstractmethod
    def to_list(self) -> list[Any]:
        """Return Python's values, with None for unknown."""

    @abstractmethod
    def _for_pandas(self) -> Any: ...


class Numbers(Column, _native.Array):
    """A buffer of 64-bit numbers, where unknown is -1, or NaN for reals, or 0 for ids."""

    @property
    def _unknown(self) -> int | None:
        return {"integer": -1, "id": 0}.get(self._kind)

    def to_list(self) -> list[Any]:
        unknown = self._unknown
        return [None if each == unknown or each != each else each for each in memoryview(self)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        return (numpy.array if copy else numpy.asarray)(memoryview(self), dtype)

    def _for_pandas(self) -> Any:
        import pandas

        values = self.__array__()
        if self._unknown is None:
            return values
        return pandas.arrays.IntegerArray(values, values == self._unknown)


class Texts(Column):
    """Text, with each distinct value stored once."""

    @property
    def labels(self) -> list[str]:
        """The distinct values."""
        labels: _native.Array = self._array._parts()[0]
        return labels._parts()

    @property
    def codes(self) -> memoryview:
        """Each row's index in `labels`, or -1 for unknown."""
        return memoryview(self._array)

    def to_list(self) -> list[str | None]:
        labels = [*self.labels, None]
        return [labels[code] for code in self.codes]

    def _for_pandas(self) -> Any:
        import numpy
        import pandas

        labels = pandas.Index(self.labels, dtype=object)
        return pandas.Categorical.from_codes(numpy.asarray(self.codes), labels)


class Lists(Column):
    """A list of integers in each row: `values[offsets[row] : offsets[row + 1]]`."""

    @property
    def values(self) -> memoryview:
        return memoryview(self._array._parts()[0])

    @property
    def offsets(self) -> memoryview:
        return memoryview(self._array)

    def _slices(self) -> Iterator[slice]:
        return map(slice, self.offsets, self.offsets[1:])

    def to_list(self) -> list[list[int]]:
        values = self.values
        return [values[row].tolist() for row in self._slices()]

    def _for_pandas(self) -> Any:
        import numpy

        values = numpy.asarray(self.values)
        return numpy.fromiter((values[row] for row in self._slices()), object, len(self))


class Table(_Lender):
    """Named columns of one length. `len` counts the rows."""

    def __init__(self, array: _native.Array) -> None:
        super().__init__(array)
        kinds: dict[str, type[Column]] = {"text": Texts, "list": Lists}
        columns = (kinds.get(part._describe()[0], Numbers)(part) for part in array._parts())
        self._columns = {column.name: column for column in columns}

    def __repr__(self) -> str:
        return f"<weir.Table: {len(self)} rows, {len(self._columns)} columns>"

    @property
    def columns(self) -> tuple[str, ...]:
        """Their names."""
        return tuple(self._columns)

    def __getitem__(self, name: str) -> Column:
        return self._columns[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> NoReturn:
        # Otherwise pandas.DataFrame(table) would take it for a list.
        raise TypeError("a table is not iterable: use its columns, rows() or to_pandas()")

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each row as Python's values, with None for unknown."""
        return (dict(zip(self._columns, row)) for row in zip(*self._columns.values()))

    def to_pandas(self) -> pandas.DataFrame:
        """Return a frame that shares this table's numbers, with text as categories."""
        import pandas

        arrays = (column._for_pandas() for column in self._columns.values())
        frame = pandas.DataFrame(dict(enumerate(arrays)), copy=False)
        # Left to infer their type, pandas would start up Arrow, which takes longer than the rest.
        frame.columns = pandas.Index(self.columns, dtype=object)
        return frame
