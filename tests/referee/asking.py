from scorekeeper.rules import box
from scorekeeper.rules.cards.notation import codes
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.words import words_in

say = words_in().say


class Said:
    """A ruling, in English."""

    def __init__(self, game, question, cards=None, rules=None, **asked):
        game_type = GAME_TYPES[game]
        asked |= {"cards": cards} if cards else {}
        self.ruling = game_type.questions[question].ask(
            asked, game_type.rules().changed(rules or {})
        )
        self.question = say(self.ruling.question)
        self.ok = self.ruling.ok
        self.verdict = say(self.ruling.verdict)
        self.text = "\n".join(map(say, (self.ruling.verdict, *self.ruling.reasons)))
        self.faults = codes(self.ruling.cards)
        self.jokers = codes(card for row in self.ruling.rows for card in row.stands_for)
        self.rule = self.ruling.grounds[0].rule


class Heard:
    """What the box answers, in English."""

    def __init__(self, game, text, state=None, question=None, **rules):
        game_type = GAME_TYPES[game]
        self.answer = box.ask(
            game_type, game_type.rules().changed(rules), text, state=state, question=question
        )
        self.question = self.answer.question and say(self.answer.question)
        self.said = " ".join(map(say, self.answer.lead))
        self.mark = self.answer.ruling and self.answer.ruling.ok
        self.faq = self.answer.faq and self.answer.faq.id
        self.keys = [ruled.question.key for ruled in self.answer.rulings]
        self.offered = [question.key for question, _ in self.answer.follow_ups]
        self.doubt = self.answer.doubt and say(self.answer.doubt)
