"""Each module here adds entity types, and is found by being here.

It has `TYPES`, a tuple of `EntityType`, and `load(model)`, which returns their `TypeTagger`. Every command imports
these modules, so they import numba's kernels only within `load`.
"""
