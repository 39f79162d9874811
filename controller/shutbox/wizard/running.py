"""Runs the wizard's steps, one after another, until one of them returns a `Finish`."""

from shutbox.core.errors import UserError
from shutbox.core.language import Language, _, speaking
from shutbox.wizard.flow import Answers, Back, Destination, Finish, Step, Wizard
from shutbox.wizard.opening_steps import find_the_buttons, welcome


def run(wizard: Wizard) -> Finish:
    """Runs the wizard from its first step. It raises a UserError if the buttons cannot even be looked for."""
    destination: Destination = find_the_buttons
    while not isinstance(destination, Finish):
        if destination is Back.OUT or wizard.front_end.is_abandoned:
            destination = _leave(wizard)
        elif destination is Back.TO_WELCOME:
            destination = welcome
        else:
            with speaking(_language_of_the_questions(wizard)):
                destination = _take(destination, wizard)
    return destination


def _take(step: Step, wizard: Wizard) -> Destination:
    """Takes one step. A fault in it is shown to the person, who can then start again from the welcome."""
    try:
        return step(wizard)
    except UserError as error:
        if not wizard.answers.buttons:
            raise
        wizard.front_end.report_problem(_("Not done"), str(error))
        return Back.TO_WELCOME


def _leave(wizard: Wizard) -> Destination:
    """Ends the wizard with no settings saved. A new card has nothing else to do, so it starts afresh."""
    if not wizard.may_leave:
        wizard.front_end.use_buttons({})  # The wrong inputs may have been taken for the buttons.
        wizard.front_end.is_abandoned = False
        wizard.answers = Answers.starting_from(wizard.settings)
        return find_the_buttons
    if wizard.has_restored_records:
        return Finish("restored")
    return Finish("left")


def _language_of_the_questions(wizard: Wizard) -> Language:
    if wizard.front_end.is_translated:
        return wizard.answers.language
    return "en"
