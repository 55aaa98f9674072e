"""The referee's one box: cards, words or both get an answer, under the question that it answers.

Cards get a verdict only when a question accounts for every word round them. Words alone go to the
rulebook's search. `ask` is the way in, and docs/referee-internals.md follows two texts through it.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from scorekeeper.rules.cards.card import Card, Cards
from scorekeeper.rules.cards.notation import LONGEST_TEXT, TOO_LONG
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Label, Phrase, Reason, Refusal
from scorekeeper.rules.referee import RefereeQuestion, Ruling
from scorekeeper.rules.rulebook.paragraphs import Faq
from scorekeeper.rules.rulebook.shared import AS_WRITTEN, OWN_RULES
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.rules.search import SearchResult, search
from scorekeeper.rules.sentences.meanings import Meaning
from scorekeeper.rules.sentences.sentence import ME, AskedQuestion, Sentence, read_sentence
from scorekeeper.rules.text import printable

UNSURE = Phrase("box.unsure", "I am not sure that this is what you asked.")
NOTHING_NEAR = Phrase(
    "box.nothing", "I found no rule about that. Try other words, or type the cards."
)
LEFT_OVER = Phrase(
    "box.left_over", "No verdict on the cards, since “%(words)s” may change the answer."
)
NO_QUESTION = Phrase(
    "box.no_question", "No verdict on the cards, since I cannot tell what is asked of which."
)
WHICH_CARDS = Phrase("box.which_cards", "Do you mean %(one)s or %(other)s?")


class RuledQuestion(NamedTuple):
    """A question, the answers that were filled in for it, and the ruling."""

    question: RefereeQuestion
    answers: Mapping[str, str]
    ruling: Ruling


class FollowUp(NamedTuple):
    """A question that may be asked next, with the answers that the box holds for it."""

    question: RefereeQuestion
    answers: Mapping[str, str]


class CardReading(NamedTuple):
    """One way to read the cards, and a text that can be read in only that way."""

    cards: Cards
    text: str


@dataclass
class Answer:
    """Everything that the box shows for one text.

    The main answer is the first there is of `refusal`, `readings`, a note, `faq` and `rulings`. A
    note leads only with `note_leads`, and `faq` comes after the rulings unless `faq_leads`.
    """

    refusal: Reason | None = None  # why the cards cannot be read or dealt
    readings: list[CardReading] = field(default_factory=list)  # two, for the player to choose
    rulings: list[RuledQuestion] = field(default_factory=list)
    faq: Faq | None = None
    faq_leads: bool = False
    notes: tuple[str, ...] = ()  # the table's own rules that speak of it
    note_leads: bool = False
    sure: bool = False  # that what leads answers what was asked; never so beside a doubt
    doubt: Reason | None = None
    nearest: list[Faq] = field(default_factory=list)
    follow_ups: list[FollowUp] = field(default_factory=list)
    for_players: dict[str, RuledQuestion] = field(
        default_factory=dict
    )  # what a game's score settles
    named: list[str] = field(default_factory=list)  # the game's players that the text names

    @property
    def ruling(self) -> Ruling | None:
        """The ruling, where one leads."""
        leads = self.rulings and not (self.faq_leads or self.note_leads)
        return self.rulings[0].ruling if leads else None

    @property
    def question(self) -> Reason | Label | None:
        if self.ruling:
            return self.ruling.question
        return Label(self.faq.question) if self.faq and not self.refusal else None

    @property
    def lead(self) -> list[Reason]:
        """The answer, in a sentence or a few."""
        if self.refusal:
            return [self.refusal]
        if self.readings:
            return [WHICH_CARDS(one=self.readings[0].cards, other=self.readings[1].cards)]
        if self.note_leads:
            return [AS_WRITTEN(text=self.notes[0])]
        if self.ruling:
            return [self.ruling.verdict, *self.ruling.more]
        return [self.faq.answer if self.faq else self.doubt or NOTHING_NEAR()]


def ask(
    game_type: GameType,
    rules: HouseRules,
    text: str,
    *,
    state: GameState | None = None,
    question: str | None = None,
    faq: str | None = None,
) -> Answer:
    """Answer what was typed into the box: cards, a question in words, or both.

    Cards go to one of the game's `RefereeQuestion`s, and words alone to the rulebook's search.
    `state` is the game in play, if any. `question` and `faq` name what the reader picked from an
    earlier answer.
    """
    if len(text) > LONGEST_TEXT:
        return Answer(refusal=TOO_LONG(most=LONGEST_TEXT))
    referee = _Referee(game_type, rules, state)
    readings = read_sentence(text, state.seats if state else ())
    try:
        answer = referee.answer(readings, question, faq)
    except Refusal as refusal:
        return Answer(refusal=refusal.reason)
    answer.named = readings[0].named(state.players_in if state else ())
    return answer


@dataclass(frozen=True)
class _Referee:
    """Answers texts for one game, under one table's rules."""

    game_type: GameType
    rules: HouseRules
    state: GameState | None

    def answer(
        self, readings: Sequence[Sentence], picked_question: str | None, picked_faq: str | None
    ) -> Answer:
        """Choose between asking which cards are meant, a ruling, and the rulebook's answer.

        `readings` has the text's one reading, or its two where a word could also be a card.
        """
        sentence, is_ambiguous = readings[0], len(readings) > 1
        if picked_faq not in self.game_type.rulebook.faqs(self.rules):
            picked_faq = None

        # "is 2 joker ok" may be about two jokers, or a two and a joker, so the player chooses.
        if not picked_faq and is_ambiguous and any(map(self._asks_about_cards, readings)):
            return Answer(readings=[CardReading(each.cards, each.written_out) for each in readings])
        # "can I call after I threw"
        if not sentence.holds_cards:
            return self._answer_without_cards(sentence, picked_faq)
        # "is 5h 6h joker ok"
        asked = [] if picked_faq else self._questions_to_rule_on(sentence, picked_question)
        if asked and self._is_complete(asked[0]):
            return self._answer_with_rulings(sentence, asked)
        # "is 5h 6h joker ok after a call", where no question accounts for "after"
        return self._answer_without_verdict(sentence, picked_faq, in_doubt=is_ambiguous)

    def _answer_without_cards(self, sentence: Sentence, picked_faq: str | None) -> Answer:
        """Rule on a rank or some totals if a question fits them, or else search the rulebook."""
        fitting = [] if picked_faq else self._questions_that_fit(sentence)
        if asked := [each for each in fitting if each.needs_no_cards]:
            with suppress(Refusal):  # a figure that no hand can be worth was not meant as one
                return self._answer_with_rulings(sentence, asked[:1])
        found = search(self.game_type, self.rules, sentence.text)
        return self._answer_from_rulebook(found, picked_faq)

    def _asks_about_cards(self, sentence: Sentence) -> bool:
        """Return whether this reading has cards, and a question to rule on about them."""
        return sentence.holds_cards and bool(self._questions_to_rule_on(sentence, None))

    def _questions_to_rule_on(self, sentence: Sentence, picked: str | None) -> list[AskedQuestion]:
        """Return the questions to rule on, the main one first.

        With words, it is the one that accounts for them all. Cards alone may ask several.
        """
        if sentence.is_just_cards and sentence.one_mention:
            likely = self.game_type.asked_by_cards(sentence.one_mention.text, self.rules)
            return sorted(likely, key=lambda asked: asked.question != picked)
        understood = self._questions_that_fit(sentence)
        if picked:
            chosen = [
                a
                for a in (*understood, *self._questions_of_cards_alone(sentence))
                if a.question == picked
            ]
            return chosen[:1] or understood[:1]
        return understood[:1]

    def _questions_that_fit(self, sentence: Sentence) -> list[AskedQuestion]:
        """Return the questions that leave no word of the sentence unexplained."""
        candidates = self.game_type.asked_by_sentence(sentence, self.rules)
        return [asked for asked in candidates if not sentence.left_over(asked.accounts_for)]

    def _questions_of_cards_alone(self, sentence: Sentence) -> Sequence[AskedQuestion]:
        """Return what the cards would ask without the words.

        Of several mentions of cards, it takes the one that the asker holds, or else the largest.
        """
        of_cards = [
            mention for mention in sentence.mentions if mention.cards and mention.figure is None
        ]
        held = [each for each in of_cards if each.whose == ME and Meaning.HOLD in each.verbs]
        chosen = max(held or of_cards, key=lambda each: len(each.cards), default=None)
        return self.game_type.asked_by_cards(chosen.text, self.rules) if chosen else ()

    def _is_complete(self, asked: AskedQuestion) -> bool:
        return self.game_type.questions[asked.question].is_complete(asked.answers)

    def _answer_with_rulings(
        self, sentence: Sentence, questions: Sequence[AskedQuestion]
    ) -> Answer:
        """Answer with a ruling on each of these questions."""
        first, *others = questions
        answer = Answer(rulings=[self._rule_on(first)], sure=True)
        for asked in filter(self._is_complete, others):
            # Only the first question's refusal is news: the others were merely tried.
            with suppress(Refusal):
                answer.rulings.append(self._rule_on(asked))
        answer.faq = self.game_type.rulebook.faqs(self.rules).get(first.faq)
        if self.rules.get("notes"):  # which spares a search
            answer.notes = search(self.game_type, self.rules, sentence.topic).notes
        self._add_follow_ups(answer, self._questions_of_cards_alone(sentence))
        return answer

    def _answer_without_verdict(
        self, sentence: Sentence, faq: str | None, in_doubt: bool
    ) -> Answer:
        """Answer with only a count of the cards, and the rule that the words point to."""
        found = search(self.game_type, self.rules, sentence.topic)
        answer = self._answer_from_rulebook(found, faq)
        has_suits = any(mention.has_suit for mention in sentence.mentions)
        if not has_suits and answer.faq and (in_doubt or len(sentence.cards) < 3):
            return answer  # ranks that are only talked about
        candidates = list(self.game_type.asked_by_sentence(sentence, self.rules))
        left = [sentence.left_over(asked.accounts_for) for asked in candidates]
        words = min(left, key=len, default=sentence.unknown)
        answer.doubt = LEFT_OVER(words=printable(" ".join(words), 80)) if words else NO_QUESTION()
        if not in_doubt:
            answer.rulings = self._count_each_mention(sentence)
            self._add_follow_ups(answer, [*candidates, *self._questions_of_cards_alone(sentence)])
        if answer.rulings and has_suits and not (faq or (found.likely and _may_lead(answer.faq))):
            answer.faq_leads = False
        answer.sure = False
        return answer

    def _count_each_mention(self, sentence: Sentence) -> list[RuledQuestion]:
        """Count each mention's cards, the largest first. Cards named again are skipped."""
        facts: list[RuledQuestion] = []
        counted: set[Card] = set()
        for mention in sorted(sentence.mentions, key=lambda mention: -len(mention.cards)):
            if (mention.has_suit or mention.cards[1:]) and not counted >= set(mention.cards):
                counted |= set(mention.cards)
                with suppress(Refusal):
                    asked = AskedQuestion(self.game_type.counting.key, {"cards": mention.text})
                    facts.append(self._rule_on(asked))
        return facts

    def _answer_from_rulebook(self, found: SearchResult, picked: str | None) -> Answer:
        """Answer from the rulebook, with what the search found or the reader picked."""
        faqs = self.game_type.rulebook.faqs(self.rules)
        note_leads = found.note_leads and picked in (None, OWN_RULES)
        ids = [picked] if picked else [OWN_RULES] if note_leads else []
        if not (ids := list(dict.fromkeys([*ids, *found.ids]))):
            return Answer(notes=found.notes)
        faq, *nearest = (faqs[id] for id in ids)
        if found.other_way and not picked:
            faq = replace(faq, lead=None)
        sure = bool(picked) or note_leads or found.sure
        answer = Answer(
            faq=faq,
            faq_leads=True,
            notes=found.notes,
            note_leads=note_leads,
            sure=sure,
            doubt=None if sure else UNSURE(),
            nearest=nearest,
        )
        for offered in self.game_type.questions.values():
            if faq.sentence.rule in offered.paragraphs and offered.is_played(self.rules):
                self._add_rulings_from_score(answer, offered)
        return answer

    def _add_rulings_from_score(self, answer: Answer, question: RefereeQuestion) -> None:
        """Rule on a question for each player of whom the game knows enough, or else offer it."""
        for name, answers in question.known(self.state).items() if self.state else ():
            if name:
                ruling = question.ask(answers, self.rules)
                answer.for_players[name] = RuledQuestion(question, answers, ruling)
        if not answer.for_players:
            answer.follow_ups.append(FollowUp(question, {}))

    def _rule_on(self, asked: AskedQuestion) -> RuledQuestion:
        """Rule on one question. The game in play fills in any field that the text does not."""
        question = self.game_type.questions[asked.question]
        known = question.known(self.state).get("", {}) if self.state else {}
        answers = {key: text for key, text in {**known, **asked.answers}.items() if text}
        return RuledQuestion(question, answers, question.ask(answers, self.rules))

    def _add_follow_ups(self, answer: Answer, others: Iterable[AskedQuestion]) -> None:
        """Add the other questions about these cards, each once."""
        offered = {ruled.question.key for ruled in answer.rulings}
        about_cards = []
        for asked in others:
            question = self.game_type.questions[asked.question]
            if question.key not in offered and question.is_played(self.rules):
                offered.add(question.key)
                about_cards.append(FollowUp(question, asked.answers))
        general = [each for each in answer.follow_ups if each.question.key not in offered]
        answer.follow_ups = about_cards + general


def _may_lead(faq: Faq | None) -> bool:
    """May the rule come before the facts about cards that get no verdict?

    A yes there would pass for the verdict, and the cards' own count beats a list of values.
    """
    return bool(faq and faq.lead is not True and faq.sentence.rule != "values")
