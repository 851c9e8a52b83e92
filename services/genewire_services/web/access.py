"""Who may write: a curator with a token, on a server that was started for it, and not from another site's page.

The token travels in a header and never in a cookie, so a browser does not send it of its own accord.
"""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from genewire.curation.curating import Curation
from genewire.index.curators import holder_of
from genewire_services.web.parameters import TheIndex

_NOT_FROM_ELSEWHERE = ("same-origin", "none")
_bearer = HTTPBearer(auto_error=False, description="From `genewire curators add NAME`.")


def check_curating(request: Request) -> None:
    if not request.app.state.curating:
        raise HTTPException(403, "This server is read-only. To take corrections, start it with serve --curate.")


def _is_from_another_site(request: Request) -> bool:
    """A program sends neither header. A browser sends the first only over HTTPS and to localhost."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in _NOT_FROM_ELSEWHERE
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _curation(
    request: Request, index: TheIndex, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Curation:
    check_curating(request)
    if _is_from_another_site(request):
        raise HTTPException(403, "A page from another site cannot curate.")
    with index.engine.connect() as connection:
        name = given and holder_of(connection, given.credentials)
    if not name:
        cause = "This token is unknown or revoked." if given else "This needs the header Authorization: Bearer TOKEN."
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
    return Curation(index, name)


TheCuration = Annotated[Curation, Depends(_curation)]
