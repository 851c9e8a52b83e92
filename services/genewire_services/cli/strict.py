"""The class of every command."""

from collections import Counter

import click


class StrictCommand(click.Command):
    """Refuses an option that takes one value and is given twice, where click would keep the last without a word."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(args.copy())
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, click.Option) and _takes_one_value(option):
                names = " / ".join([option.opts[-1], *option.secondary_opts])
                raise click.UsageError(f"{names} takes one value, but is given {times} times", ctx)
        return super().parse_args(ctx, args)


class StrictGroup(click.Group):
    command_class = StrictCommand


def _takes_one_value(option: click.Option) -> bool:
    """A flag does only if it has an opposite."""
    return bool(option.secondary_opts) if option.is_flag else not option.multiple
