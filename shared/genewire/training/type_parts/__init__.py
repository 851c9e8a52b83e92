"""Each module here says how some parts of a model are built, and is found by being here.

It has `BUILDERS`, a tuple of `PartBuilder`.
"""
