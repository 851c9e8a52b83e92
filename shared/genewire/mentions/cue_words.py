"""The few words that a rule looks for around a name."""

from genewire.lexicon.name_tables import name_keys
from genewire.numeric.ragged import Flags, Rows, among
from genewire.text.tokens import Tokens


class CueWords:
    """They count in any letter case."""

    def __init__(self, words: str) -> None:
        self._keys = name_keys(words.split()).key

    def are_at(self, tokens: Tokens, token: Rows) -> Flags:
        """Whether each token is one of them. The batch's first or last token stands in for one beyond its ends."""
        return among(tokens.keys.key[tokens.word.take(token, mode="clip")], self._keys)

    def places(self, tokens: Tokens) -> Rows:
        """The tokens that are one of them."""
        return among(tokens.keys.key, self._keys).take(tokens.word).nonzero()[0]
