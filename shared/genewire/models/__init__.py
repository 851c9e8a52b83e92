"""The model store, the starter model, the entity types, and the tag and score stages."""
