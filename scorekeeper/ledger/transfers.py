"""Who pays whom, in the fewest transfers.

A group of k balances that add up to zero is settled in k - 1 transfers, so the fewest transfers
come from splitting the table into the most such groups.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

Who = TypeVar("Who", bound=Hashable)

# The search doubles with each person. Pairs that cancel are not counted.
MOST_SEARCHED = 24
_SEARCHED_IN_A_CROWD = 18


class Transfer(NamedTuple, Generic[Who]):
    payer: Who
    payee: Who
    coins: int


class Plan(NamedTuple, Generic[Who]):
    """The transfers that settle everyone. `fewest` is false with too many people to be sure."""

    transfers: list[Transfer[Who]]
    fewest: bool


def fewest_transfers(dues: Mapping[Who, int]) -> Plan[Who]:
    """Return the fewest transfers that settle `dues`, in which nobody both pays and is paid.

    `dues` is what each is to receive, negative for a debt, and must add up to zero.
    """
    if sum(dues.values()):
        raise ValueError("The dues do not add up to zero.")
    left = {who: coins for who, coins in dues.items() if coins}
    transfers: list[Transfer[Who]] = []
    # Some best plan always keeps a pair that cancels. That is not true of three.
    _settle_small_groups(left, transfers, size=2)
    fewest = len(left) <= MOST_SEARCHED
    if not fewest:
        _settle_small_groups(left, transfers, size=3)
        while len(left) > _SEARCHED_IN_A_CROWD:
            transfers.append(_settle_largest(left))
    people = list(left)
    for group in _most_groups(tuple(left.values())):
        transfers += _settle({people[index]: left[people[index]] for index in group})
    seat = {who: index for index, who in enumerate(dues)}
    return Plan(sorted(transfers, key=lambda t: (seat[t.payer], seat[t.payee])), fewest)


def _settle_small_groups(left: dict[Who, int], transfers: list[Transfer[Who]], size: int) -> None:
    """Take each group of `size` that adds up to zero out of `left`, and add its transfers."""
    holding = defaultdict(list)
    for who, coins in left.items():
        holding[coins].append(who)
    for some in combinations(list(left), size - 1):
        if all(who in left for who in some):
            for last in holding.get(-sum(left[who] for who in some), ()):
                if last in left and last not in some:
                    transfers += _settle({who: left.pop(who) for who in (*some, last)})
                    break


def _settle(group: dict[Who, int]) -> list[Transfer[Who]]:
    """Return the transfers that settle a group which adds up to zero. The group is emptied."""
    transfers = []
    while group:
        transfers.append(_settle_largest(group))
    return transfers


def _settle_largest(left: dict[Who, int]) -> Transfer[Who]:
    """Pay the largest debt towards the largest credit, and take whoever is square out of `left`."""
    payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
    coins = min(-left[payer], left[payee])
    for who, change in ((payer, coins), (payee, -coins)):
        left[who] += change
        if not left[who]:
            del left[who]
    return Transfer(payer, payee, coins)


@lru_cache(maxsize=256)
def _most_groups(dues: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Split the indexes into the most groups that each add up to zero.

    That is the longest chain of zero-sum subsets, each inside the next. A subset is a number with
    a bit for each person, and a family of subsets is one big integer with a bit for each subset,
    so that a shift treats them all at once.
    """
    # The last person can always be in the last group, which halves the work.
    people = max(len(dues) - 1, 0)
    zero_sums = _zero_sums(dues[:people])
    chain = [1]  # chain[k]: the subsets that split into k groups. At first, only the empty one.
    while longer := zero_sums & _proper_supersets(chain[-1], people):
        chain.append(longer)
    groups, rest = [], (1 << len(dues)) - 1
    for family in reversed(chain):
        inner = (family & _subsets(rest, people) & ~(1 << rest)).bit_length() - 1
        groups.append(tuple(i for i in range(len(dues)) if (rest ^ inner) >> i & 1))
        rest = inner
    return tuple(groups)


def _zero_sums(dues: Sequence[int]) -> int:
    """Return the family of subsets that add up to zero, by matching the sums of two halves."""
    half = max(len(dues) // 2, 3)  # at least a whole byte of subsets
    by_sum: defaultdict[int, int] = defaultdict(int)
    for subset, total in enumerate(_subset_sums(dues[:half])):
        by_sum[total] |= 1 << subset
    rows = (by_sum[-total].to_bytes(2**half // 8, "little") for total in _subset_sums(dues[half:]))
    return int.from_bytes(b"".join(rows), "little")


def _subset_sums(dues: Sequence[int]) -> list[int]:
    """Return the sum of every subset, indexed by the subset's bits."""
    sums = [0]
    for coins in dues:
        sums += [total + coins for total in sums]
    return sums


def _subsets(subset: int, people: int) -> int:
    """Return the family of all subsets of this subset."""
    family = 1
    for person in range(people):
        if subset >> person & 1:
            family |= family << (1 << person)
    return family


def _proper_supersets(family: int, people: int) -> int:
    """Return the family of subsets that strictly contain some member of this family."""
    supersets, everyone = 0, (1 << people) - 1
    for person in range(people):
        without = _subsets(everyone ^ (1 << person), people)
        supersets |= ((family | supersets) & without) << (1 << person)
    return supersets
