"""What the presenter and the class share. There is a room only if the app was started with --classroom."""

import asyncio
import os
import secrets
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from components.launcher import CLASSROOM
from components.visitors import Query

if TYPE_CHECKING:
    from components.lessons.format import Lesson
    from ml.data import Dataset

CLASS = "class"  # in a link, the presenter's shared table or lesson
type PollKey = tuple[str | int, ...]  # the lesson's key, the step's number, the question and its choices
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another from the back row


@dataclass(frozen=True)
class View:
    version: int
    page: str
    query: Query
    is_private: bool = False  # the presenter has since moved to a table that is not shared


@dataclass(eq=False)
class Listener:
    visitor: str
    loop: asyncio.AbstractEventLoop
    news: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class Poll:
    id: str = field(default_factory=secrets.token_hex)
    votes: dict[str, int] = field(default_factory=dict)  # voter ID -> index of the choice
    is_closed: bool = False

    def cast_vote(self, voter_id: str, choice_index: int | None) -> None:
        if choice_index is not None and not self.is_closed:
            self.votes[voter_id] = choice_index

    def restart(self) -> None:
        """Clear and reopen the poll, under a new `id` so that ballots which browsers still show are void."""
        self.id, self.votes, self.is_closed = secrets.token_hex(), {}, False

    def count_votes(self) -> Counter[int]:
        return Counter(list(self.votes.values()))


@dataclass
class Room:
    code: str = field(default_factory=lambda: "".join(secrets.choice(_LETTERS) for _ in range(8)))
    secret: str = field(default_factory=secrets.token_urlsafe)
    view: View = field(default_factory=lambda: View(0, "home", {}))
    table: Dataset | None = None
    table_reader_ids: set[str] = field(default_factory=set)  # the sessions that have shown `table`
    lesson: Lesson | None = None
    steering_session_id: str | None = None  # the presenter's tab that the class follows
    origin: str | None = None  # of the join link, if the presenter has chosen among several networks
    listeners: set[Listener] = field(default_factory=set)
    polls: dict[PollKey, Poll] = field(default_factory=dict)

    @property
    def followers(self) -> int:
        return len({listener.visitor for listener in list(self.listeners)})

    def show(self, page: str, query: Query, is_private: bool = False) -> None:
        """Tell the followers, if this differs from what they see."""
        if View(self.view.version, page, query, is_private) != self.view:
            self._broadcast(View(self.view.version, page, query, is_private))

    def refresh_followers(self) -> None:
        """Have the followers run the current view again."""
        self._broadcast(self.view)

    def _broadcast(self, view: View) -> None:
        self.view = replace(view, version=self.view.version + 1)
        for listener in list(self.listeners):
            listener.loop.call_soon_threadsafe(listener.news.set)


room = Room() if os.environ.get(CLASSROOM) else None
