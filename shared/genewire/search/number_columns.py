"""A column of up to millions of numbers, from the database into an array."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Text, cast, func, select


def numbers_of(connection: Connection, statement: Select[int]) -> NDArray[np.int64]:
    """The statement's one column. It is fetched as one text, which is far quicker than a row for each number."""
    (number,) = statement.subquery().c
    joined = connection.scalar(select(func.aggregate_strings(cast(number, Text), ",")))
    return np.fromstring(joined or "", np.int64, sep=",")


def sorted_numbers(connection: Connection, statement: Select[int]) -> NDArray[np.int64]:
    return np.sort(numbers_of(connection, statement))
