import pytest

from models_core.aspects.seeds import Seed, parse_seeds

SEEDS = [
    Seed("front-desk", "front desk", ("check-in", "staff")),
    Seed("value", "value", ("price",)),
]


@pytest.mark.parametrize(
    "text",
    [
        "<front desk> check-in staff\nvalue\tprice\n",
        "# for our hotels\n\nfront desk: Check-in, staff.\nvalue: ｐｒｉｃｅ\0\n",
        "```\n- **front desk**: check-in, staff\n2. value: price\n```\n",
        'Aspect,Seed words\r\n"front desk","check-in, staff"\r\n"value","price"\r\n,\r\n',
    ],
    ids=["clean", "typed", "Markdown", "from a spreadsheet"],
)
def test_an_aspects_file_as_people_write_it_gives_the_same_seeds(text):
    assert parse_seeds(text) == SEEDS
