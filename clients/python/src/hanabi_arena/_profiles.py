"""Profiles' files, which a server must be sent since it opens none."""

import re
from functools import cache
from pathlib import Path

from ._client import Client
from ._errors import translated
from .v1.env_pb2 import CreateEnvRequest
from .v1.profile_pb2 import PutProfileRequest

_PATH = re.compile(r"(?<=@).+?(?=:[A-Za-z ]*=|$)")
"""A path may hold colons, so it ends only where an option follows."""


def with_stored_profiles(request: CreateEnvRequest, client: Client) -> CreateEnvRequest:
    """A copy with an id for each `@FILE`. A name that is no file's is left for the server to find."""

    @cache
    def stored(name: str) -> str:
        if not Path(name).is_file():
            return name
        upload = PutProfileRequest(data=Path(name).read_bytes())
        with translated():
            return client.profiles.PutProfile(upload).profile.id

    def sent(agent: str) -> str:
        return _PATH.sub(lambda found: stored(found[0].strip()), agent, count=1)

    copy = CreateEnvRequest()
    copy.CopyFrom(request)
    for seat in copy.seats:
        seat.agent = sent(seat.agent)
    copy.pool[:] = [sent(agent) for agent in copy.pool]
    copy.teacher = sent(copy.teacher)
    return copy
