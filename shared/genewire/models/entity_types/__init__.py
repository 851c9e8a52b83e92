"""Each module here adds entity types, and is found by being here.

It has `TYPES`, a tuple of `EntityType`, and `load(model)`, which returns their `TypeTagger`. Every command imports
these modules, so they import numba's kernels only within `load`.

A module whose concepts are not genes also has `catalog(model, kind)`, which returns the `TypeCatalog` of one of its
types: concepts by ID, by name and by prefix, and those below one. `Model.catalog_of(kind)` keeps it. A catalog needs no
numba for IDs, and takes a name for the concept that the tagger would link it to.
"""
