"""Line keys: how a later run knows a line that was already read."""

from collections import Counter
from hashlib import blake2b


def digest(*parts: object) -> str:
    data = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return blake2b(data, digest_size=10).hexdigest()


class ContentKeys:
    """For lines that have no id: their file or session, what the line says, and how often that was said before."""

    def __init__(self, scope: object) -> None:
        self._scope = scope
        self._seen: Counter[str] = Counter()

    def next(self, *content: object) -> str:
        said = digest(self._scope, *content)
        self._seen[said] += 1
        return digest(said, self._seen[said])
