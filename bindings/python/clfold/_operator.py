"""Operators of the user's own."""

from dataclasses import dataclass, field

from . import _native


@dataclass(frozen=True)
class Operator:
    """An operator in OpenCL C, for `reduce`, `explain` and `Partial`.

    `source` defines NAME_state, NAME_identity, NAME_map, NAME_combine and NAME_finish, as
    docs/operators.md describes. `inputs` is the number of arrays that it needs.

    >>> squares = clfold.Operator("squares", '''
    ...     typedef acc_t squares_state;
    ...     squares_state squares_identity(void) { return 0; }
    ...     squares_state squares_map(value_t x, long index) { return (acc_t)x * x; }
    ...     squares_state squares_combine(squares_state a, squares_state b) { return a + b; }
    ...     result_t squares_finish(squares_state s, long count) { return s; }
    ... ''')
    >>> clfold.reduce(np.arange(6.0).reshape(2, 3), squares, axis=0)
    array([ 9., 17., 29.])
    """

    name: str
    source: str = field(repr=False)
    inputs: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", _native.operator_inputs(self.name, self.source))
