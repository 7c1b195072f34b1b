"""What a generated reviewer can say about each aspect of a film."""

from typing import NamedTuple


def _choices(text: str) -> list[str]:
    return [choice.strip() for choice in text.split("|")]


class Wording(NamedTuple):
    """An aspect's subjects, all singular, and its adjectives and predicates from worst to best."""

    subjects: list[str]
    adjectives: list[list[str]]
    predicates: list[list[str]]


def _wording(subjects: str, adjectives: str, predicates: str) -> Wording:
    def grades(text: str) -> list[list[str]]:
        return [_choices(grade) for grade in text.split(";")]

    return Wording(_choices(subjects), grades(adjectives), grades(predicates))


ASPECTS = {
    "acting": _wording(
        """the acting | the cast | the lead performance | the supporting cast | the lead actress
        | the lead actor | the actor who plays the {role} | the portrayal of the {role}""",
        """wooden | dreadful | painfully stiff | embarrassing;
        unconvincing | flat | not believable | a bit hammy | bland;
        convincing | likeable | good | natural | charming;
        superb | magnetic | wonderfully moving | outstanding""",
        """ruins every emotional scene | makes each line sound like a bad rehearsal;
        never finds the character | lacks any spark | never rings true;
        brings real warmth to the role | makes you care | finds nice shades in the character;
        steals every scene | deserves every award going | brings the character to glorious life""",
    ),
    "story": _wording(
        """the story | the plot | the script | the writing | the ending | the screenplay
        | the dialogue | the plot about the {relic}""",
        """incoherent | ridiculous | a terrible mess | insultingly stupid;
        predictable | muddled | not very original | contrived | weak;
        clever | engaging | satisfying | well constructed | intriguing;
        brilliant | ingenious | utterly gripping | beautifully written""",
        """makes no sense at all | collapses into awful nonsense;
        leans on tired clichés | leaves too many loose threads | telegraphs every twist;
        has a few good twists | kept me guessing | ties its threads together nicely;
        delivers one perfect twist after another | rewards every bit of attention you give it""",
    ),
    "visuals": _wording(
        """the cinematography | the photography | the imagery | the visual design | the lighting
        | the effects work | the imagery of {place} | the animation of the {creature}""",
        """hideous | horribly cheap | an ugly smear | atrocious;
        murky | drab | not much to look at | dated | washed out;
        handsome | colourful | stylish | atmospheric | pretty;
        gorgeous | breathtaking | stunning | dazzling""",
        """looks like a broken video game | turns every shot into ugly grey sludge;
        looks fake on a big screen | hides the action in gloom | wastes the landscapes;
        makes lovely use of colour | gives us some striking shots | looks good on a big screen;
        turns every frame into a beautiful painting | is a feast for the eyes""",
    ),
    "music": _wording(
        """the music | the soundtrack | the score | the theme song | the orchestral score
        | the closing song | the musical theme for the {creature}""",
        """grating | unbearable | a horrible din | obnoxious;
        forgettable | intrusive | too loud | generic | not memorable;
        catchy | lovely | pleasant | tuneful | tender;
        glorious | sublime | thrilling | magnificent""",
        """gave me a terrible headache | hammers one awful tune to death;
        drowns out the quiet moments | sounds like dull lift music | repeats one weak melody;
        has a sweet melody | suits the mood nicely | had me humming on the way home;
        soars on wonderful strings | is the best thing I have heard all year""",
    ),
    "humour": _wording(
        """the humour | the comedy | the running gag | the banter | the slapstick
        | the running joke about the {creature} | the comic relief""",
        """painfully unfunny | crass | excruciating | cringeworthy;
        forced | not funny | lame | stale | juvenile;
        funny | witty | amusing | playful | good fun;
        hilarious | riotously funny | a delight | wickedly sharp""",
        """died in miserable silence | made the whole cinema groan;
        falls flat | rarely gets a laugh | tries too hard for a laugh;
        got plenty of laughs | kept me smiling | earns a good chuckle;
        had me helpless with laughter | lands every joke perfectly""",
    ),
    "pacing": _wording(
        """the pacing | the pace | the editing | the middle hour | the runtime
        | the pace of the last hour | the pacing on the road to {place}""",
        """glacial | mind-numbingly slow | interminable | agonising;
        sluggish | uneven | plodding | too slow | tedious;
        brisk | lively | well judged | nicely tight | never boring;
        exhilarating | perfectly taut | electrifying | flawless""",
        """bored me to sleep | makes two hours feel like a miserable five;
        drags badly | had me checking my watch | sags for twenty dull minutes;
        keeps things moving nicely | does not waste a minute | builds good momentum;
        makes two hours fly by wonderfully | never lets up for a second""",
    ),
}

REMARKS = _choices(
    """{subject} is {adjective} | {subject} was {adjective} | I found {subject} {adjective}
    | {subject} {predicate} | {subject} {predicate} | I thought {subject} was {adjective}
    | {subject} is {adjective} and {predicate} | for me {subject} {predicate}
    | frankly {subject} is {adjective} | {subject} struck me as {adjective}"""
)

PREMISES = _choices(
    """A {role} goes to {place} in search of the {relic}.
    | It is set in {place}, where the {creature} guards the {relic}.
    | The {creature} has come back to {place}, and only a {role} has noticed.
    | We follow a {role} who carries the {relic} across {place}.
    | Someone has taken the {relic}, and all of {place} suspects the {creature}.
    | This is the one with the {role}, the {creature} and the {relic}.
    | I went in knowing nothing about {place} or the {creature}."""
)

ASIDES = _choices(
    """I saw it at the weekend with my family. | We caught a late showing on Friday.
    | A friend picked this one. | Watched it at home on a rainy evening.
    | This was my second viewing. | I had only seen the trailer. | The cinema was half full.
    | I finally got round to this last night. | Saw it on a long flight."""
)

VERDICTS = [  # one for each number of stars
    _choices("""Avoid it. | A complete waste of an evening. | One of the worst films this year.
        | I hated it. | Awful from start to finish."""),
    _choices("""Disappointing. | I would not watch it again. | Not worth the ticket.
        | I wanted to like it and could not. | A poor effort overall."""),
    _choices("""A mixed bag. | Fine for a quiet night in. | It is okay, nothing more.
        | Watchable enough. | I am in two minds about it."""),
    _choices("""Well worth seeing. | I enjoyed it a lot. | A good night out. | Recommended.
        | I would happily watch it again."""),
    _choices("""I loved it. | An absolute triumph. | One of the best films this year.
        | Do not miss it. | A new favourite."""),
]
