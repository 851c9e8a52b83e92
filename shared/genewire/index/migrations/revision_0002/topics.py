"""Revision 0002 of the full-text table."""


def upgrade() -> None:
    pass
