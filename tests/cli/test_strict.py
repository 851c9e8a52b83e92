"""No option is dropped in silence."""

import click
import pytest
from click.testing import CliRunner

from genewire_services.cli.main import main
from genewire_services.cli.strict import StrictCommand


@pytest.mark.parametrize(
    "line",
    [
        "search --topic breast --topic ovarian",
        "search BRCA1 --list one --list=another",
        "search BRCA1 --reviews --no-reviews",
        "export -o one --output another",
        "curate reject 1 BRCA1 --note one --note another",
    ],
)
def test_an_option_with_one_value_cannot_be_given_twice(line):
    done = CliRunner().invoke(main, line.split())
    assert done.exit_code == 2
    assert "takes one value, but is given 2 times" in done.stderr


def commands_in(group):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield from commands_in(command) if isinstance(command, click.Group) else [command]


def test_every_command_with_options_is_strict():
    with_options = [one for one in commands_in(main) if any(isinstance(p, click.Option) for p in one.params)]
    assert len(with_options) > 30
    assert [one.name for one in with_options if not isinstance(one, StrictCommand)] == []
