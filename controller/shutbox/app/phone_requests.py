"""Answers a phone's requests, after asking at the box about any that cannot be undone.

The web server has already checked that the phone is paired.
"""

from shutbox.app import lock
from shutbox.app.decisions import REFUSALS, decide
from shutbox.app.resume import ResumeOffer
from shutbox.app.state import BoxState, Context, Outcome, Question
from shutbox.core.errors import UserError, WithdrawnError
from shutbox.core.events import Phone, Requested, Sound
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import Close, Confirmed, Effect, Effects, Open, Reply
from shutbox.display.code_pad import CodePad
from shutbox.display.confirmation import ANSWER_WITHIN_MS, Confirmation
from shutbox.settings.commands import Pair, Withdraw


def answer(context: Context, request: Requested) -> Outcome:
    """Refuses a request, obeys it, or asks for a yes at the box."""
    if isinstance(request.command, Withdraw):
        withdrawn = _withdraw(context.state, request.command.phone)
        return Outcome(withdrawn.state, [*withdrawn.effects, Reply(request)])
    try:
        _check_can_be_heard(context, request)
        outcome = decide(context, request.command, request.phone)
    except REFUSALS as error:
        return Outcome(context.state, [Reply(request, str(error))])
    if request.question and request.phone:
        return _ask_at_the_box(context, request, request.phone, request.question)
    return Outcome(outcome.state, _obey(context, request, outcome))


def confirmed(context: Context) -> Outcome:
    """Decides the waiting request afresh, since the box may have changed while its question was shown."""
    question = context.state.question
    if not question:
        return Outcome(context.state)
    context = replace(context, state=replace(context.state, question=None))
    return answer(context, replace(question.request, question=None))


def review(context: Context) -> Outcome:
    """Tells the phone when its question has been turned down, pushed aside by play, or left too long."""
    state, question = context.state, context.state.question
    if question and context.now >= question.ends_at:
        reason = _("Nobody answered at the box in a minute, so nothing was changed.")
        return Outcome(
            replace(state, question=None), [Close(everything=True), Reply(question.request, reason)]
        )
    if question and not isinstance(context.top, Confirmation | CodePad):
        reason = _("That was not confirmed on the box, so nothing was changed.")
        return Outcome(replace(state, question=None), [Reply(question.request, reason)])
    return Outcome(state)


def _check_can_be_heard(context: Context, request: Requested) -> None:
    if context.state.is_updating:
        raise UserError(_("The box is being updated. Try again in a few minutes."))
    if request.question and context.state.question:
        raise UserError(_("The box is waiting for the answer to another question. Try again in a minute."))
    if isinstance(request.command, Pair):
        from shutbox.display.pairing import START_AGAIN, Pairing  # Few starts need it.

        if not isinstance(context.top, Pairing):
            raise UserError(_("The box is not showing a code.") + " " + _(START_AGAIN))
        context.top.admit(request.command.code)


def _ask_at_the_box(context: Context, request: Requested, phone: Phone, words: str) -> Outcome:
    def agreed() -> list[Effect]:
        if context.latest().state.preferences.code:  # A stranger may be the one who is at the box.
            return [lock.ask_for_the_code(lambda: [Confirmed()])]
        return [Confirmed()]

    question = Question(request, ends_at=context.now + ANSWER_WITHIN_MS)
    state = replace(context.state, question=question, is_lock_open=False)
    return Outcome(state, [Close(everything=True), Open(Confirmation(phone.name, words, agreed)), Sound.OOPS])


def _obey(context: Context, request: Requested, outcome: Outcome) -> Effects:
    if request.phone and request.change:
        date = outcome.state.calendar.date(context.now)
        yield PhoneAsked(request.phone.name, request.change, request.details, date)
    yield from outcome.effects
    if isinstance(context.top, ResumeOffer) and not context.game.in_play:
        yield Close(everything=True)
    yield Reply(request)


def _withdraw(state: BoxState, phone: Phone) -> Outcome:
    if not state.question or state.question.request.phone != phone:
        return Outcome(state)
    refusal = Reply(state.question.request, str(WithdrawnError()))
    return Outcome(replace(state, question=None), [Close(everything=True), refusal])
