"""Revision 0002 of citations, assignments and their changes."""


def upgrade() -> None:
    pass
