"""Passes a phone's commands to the dispatcher, after asking at the box about any that cannot be undone."""

from shutbox.app.dispatcher import Dispatcher, Refusal
from shutbox.app.resume import ResumeOffer
from shutbox.core.errors import UserError, WithdrawnError
from shutbox.core.events import NEVER, Millis, Phone, Requested, Sound
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import Activity, Close, Confirmed, Effect, Effects, Open, Reply
from shutbox.display.code_pad import CodePad
from shutbox.display.confirmation import ANSWER_WITHIN_MS, Confirmation
from shutbox.display.pairing import START_AGAIN, Pairing
from shutbox.settings.commands import Pair, Withdraw


class PhoneRequests:
    """Answers each request from the web server, which has already checked who is asking."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._unconfirmed: Requested | None = None
        self.deadline = NEVER  # for the confirmation

    def handle(self, request: Requested, top: Activity, now: Millis) -> Effects:
        if isinstance(request.command, Withdraw):
            yield from self._withdraw(request.command.phone)
            yield Reply(request)
            return
        outcome = self._obstacle(request, top) or self._dispatcher.dispatch(
            request.command, now, request.phone
        )
        if isinstance(outcome, Refusal):
            yield Reply(request, outcome.reason)
        elif request.question and request.phone:
            self._unconfirmed, self.deadline, self._dispatcher.lock.opened = (
                request,
                now + ANSWER_WITHIN_MS,
                False,
            )
            asking = Confirmation(request.phone.name, request.question, self._confirm)
            yield from (Close(everything=True), Open(asking), Sound.OOPS)
        else:
            yield from [PhoneAsked(request.phone.name, request.change)] if request.phone else ()
            yield from outcome
            if isinstance(top, ResumeOffer) and not self._dispatcher.game.in_play:
                yield Close(everything=True)
            yield Reply(request)

    def confirmed(self, top: Activity, now: Millis) -> Effects:
        """Dispatches the request again, since the box may have changed while the question was shown."""
        request, self._unconfirmed, self.deadline = self._unconfirmed, None, NEVER
        yield from self.handle(replace(request, question=None), top, now) if request else ()

    def review(self, top: Activity, now: Millis) -> Effects:
        """Tells the phone when its question has been turned down, pushed aside by play, or left too long."""
        if self._unconfirmed and now >= self.deadline:
            yield Close(everything=True)
            yield from self._refuse(_("Nobody answered at the box in a minute, so nothing was changed."))
        elif self._unconfirmed and not isinstance(top, Confirmation | CodePad):
            yield from self._refuse(_("That was not confirmed on the box, so nothing was changed."))

    def _withdraw(self, phone: Phone) -> Effects:
        if self._unconfirmed and self._unconfirmed.phone == phone:
            yield Close(everything=True)
            yield from self._refuse(str(WithdrawnError()))

    def _refuse(self, reason: str) -> Effects:
        request, self._unconfirmed, self.deadline = self._unconfirmed, None, NEVER
        if request:
            yield Reply(request, reason)

    def _obstacle(self, request: Requested, top: Activity) -> Refusal | None:
        if self._dispatcher.is_updating:
            return Refusal(_("The box is being updated. Try again in a few minutes."))
        if request.question and self._unconfirmed:
            return Refusal(_("The box is waiting for the answer to another question. Try again in a minute."))
        if isinstance(request.command, Pair):
            if not isinstance(top, Pairing):
                return Refusal(_("The box is not showing a code.") + " " + _(START_AGAIN))
            try:
                top.admit(request.command.code)
            except UserError as error:
                return Refusal(str(error))
        return None

    def _confirm(self) -> list[Effect]:
        """Accepts the request, after the code if there is one, since a stranger may be at the box."""
        lock = self._dispatcher.lock
        return [lock.ask(lambda: [Confirmed()]) if lock.preferences.code else Confirmed()]
