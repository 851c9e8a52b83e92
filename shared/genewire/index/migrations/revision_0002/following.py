"""Revision 0002 of what the feed and the services remember."""


def upgrade() -> None:
    pass
