"""The one error that pages show to users."""


class DataError(ValueError):
    """Something the user can mend. Its text names the cause and the remedy."""


class MissingTargetError(DataError):
    """A supervised method was given a table with no target."""


class ColumnTypeError(DataError):
    """No value of `column` can be converted to the type that was asked for."""

    def __init__(self, message: str, column: str) -> None:
        super().__init__(message, column)
        self.column = column

    def __str__(self) -> str:
        return str(self.args[0])
