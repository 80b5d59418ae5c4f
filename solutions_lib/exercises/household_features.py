import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.receipts import same_features
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.clean_lines import as_lines
from solutions_lib.inputs import Array


def household_features(lines: Array, today: int) -> pd.DataFrame:
    households, owner = np.unique(lines["household"], return_inverse=True)
    last_day = np.zeros(len(households), int)
    np.maximum.at(last_day, owner, lines["day"].to_numpy())
    trips = np.bincount(owner[np.unique(lines["basket"], return_index=True)[1]])
    paid, discount = (np.bincount(owner, lines[name]) for name in ("paid", "discount"))
    columns = {"days_away": today - last_day, "trips": trips, "paid_per_trip": paid / trips}
    return pd.DataFrame(columns | {"discount_share": discount / (paid + discount)}, households)


def case(
    name: str, lines: pd.DataFrame, today: int, weight: float = 1, secret: bool = True
) -> Case:
    return Case(name, {"lines": lines, "today": today}, weight, secret)


def shopping(seed: int, n: int, baskets: int, households: int) -> pd.DataFrame:
    """`n` lines in no order, with a shuffled index. Many trips share a day."""
    rng = np.random.default_rng(seed)
    basket = rng.integers(baskets, size=n)
    return as_lines(
        rng.permutation(2 * n)[:n],
        household=6 * rng.integers(1, households + 1, baskets)[basket],
        basket=31_198_450_000 + basket,
        day=rng.integers(70, 76, baskets)[basket],
        quantity=rng.integers(1, 4, n),
        paid=rng.uniform(0.5, 20, n).round(2),
        discount=rng.uniform(-2, 3, n).clip(0).round(2),
    )


def some_columns(*names: str) -> Array:
    def judge(case: Case, expected: pd.DataFrame, received: Array) -> None:
        same_features(case, expected[list(names)], received[list(names)])

    return judge


MIXED = {"lines": shopping(2, 24, 11, 3), "today": 80}

exercise = Exercise(
    household_features,
    hints=[
        "`groups = lines.groupby('household')` splits the lines. Then `groups['paid'].sum()` gives "
        "one number for each household, indexed by household.",
        "You need four such results: the largest day, the number of different baskets (`nunique`), "
        "and the sums of `paid` and of `discount`.",
        "Compute each feature from those four results: add up first, and divide afterwards. "
        "`pd.DataFrame({'trips': trips, ...})` puts the features side by side.",
    ],
    examples=[
        case(
            "two households, and a trip with several lines",
            as_lines(
                household=[6, 6, 6, 6, 12],
                basket=[1, 1, 1, 2, 3],
                day=[3, 3, 3, 8, 5],
                paid=[2.0, 3, 1, 8, 5],
                discount=[2.0, 0, 0, 1, 0],
            ),
            10,
        ),
        case(
            "lines in no order, two trips on one day, and quantities above 1",
            as_lines(
                [4, 9, 2, 0, 7],
                household=[18, 6, 18, 18, 6],
                basket=[7, 4, 8, 5, 4],
                day=[6, 2, 6, 1, 2],
                hour=[9, 9, 17, 9, 9],
                quantity=[2, 1, 3, 1, 1],
                paid=[4.0, 1.5, 9, 3, 1.5],
                discount=[0.5, 0, 0, 1, 0],
            ),
            6,
        ),
        *twinned(case("more than ten households", shopping(4, 20, 20, 60), 78)),
        case("the latest trip is in the middle", as_lines(basket=[1, 3, 2], day=[2, 9, 5]), 11),
        case("two trips that are just alike", as_lines(basket=[1, 2]), 5),
        case("the lines of two trips on one day alternate", as_lines(basket=[1, 2, 1]), 5),
    ],
    cases=[
        case("seven lines", shopping(1, 7, 4, 2), 84, secret=False),
        Case("`days_away` alone", MIXED, judge=some_columns("days_away")),
        Case(
            "`trips` and `paid_per_trip` alone",
            MIXED,
            2,
            judge=some_columns("trips", "paid_per_trip"),
        ),
        Case("`discount_share` alone", MIXED, judge=some_columns("discount_share")),
        case("many households", shopping(3, 40, 25, 12), 75),
        case("one household, with equal lines and no discount", as_lines(day=[3, 3, 3]), 3, 0.5),
        case("trips in no order", as_lines(basket=[5, 6, 8, 7], day=[4, 6, 12, 7]), 20, 0.25),
        case("two trips that are just alike", as_lines(basket=[8, 4], paid=7.0), 9, 0.25),
    ],
    judge=same_features,
)


@exercise.right
def with_groupby(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    trips, paid, saved = groups["basket"].nunique(), groups["paid"].sum(), groups["discount"].sum()
    features = {"days_away": today - groups["day"].max(), "trips": trips}
    return pd.DataFrame(features).assign(
        paid_per_trip=paid / trips, discount_share=saved / (paid + saved)
    )


@exercise.right
def with_a_table_of_trips(lines: Array, today: int) -> Array:
    trips = lines.groupby(["household", "basket", "day"])[["paid", "discount"]].sum().reset_index()
    groups = trips.groupby("household")
    features = groups.size().to_frame("trips")
    features["paid_per_trip"] = groups["paid"].mean()
    features["discount_share"] = 1 - 1 / (1 + groups["discount"].sum() / groups["paid"].sum())
    features["days_away"] = today - groups["day"].max()
    return features


@exercise.right
def with_a_loop(lines: Array, today: int) -> Array:
    rows = {}
    for household, own in lines.groupby("household"):
        trips, paid, saved = len(set(own["basket"])), sum(own["paid"]), sum(own["discount"])
        rows[household] = [today - max(own["day"]), trips, paid / trips, saved / (paid + saved)]
    return pd.DataFrame(rows, ["days_away", "trips", "paid_per_trip", "discount_share"]).T


@exercise.right
def with_agg(lines: Array, today: int) -> Array:
    table = lines.groupby("household").agg(
        {"day": "max", "basket": "nunique", "paid": "sum", "discount": "sum"}
    )
    return pd.DataFrame(
        {
            "days_away": today - table.day,
            "trips": table.basket,
            "paid_per_trip": table.paid / table.basket,
            "discount_share": table.discount / (table.paid + table.discount),
        }
    )


@exercise.mistake(
    "`trips` counts the lines. A trip is one basket, which can have many lines: count the "
    "different baskets."
)
def counts_lines(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].count()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`trips` goes by when a household came, but two trips can be on one day, or even in one "
    "hour. Count the different baskets."
)
def counts_days(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["day"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`paid_per_trip` is the mean of the lines. Divide the household's total by its number of trips."
)
def averages_the_lines(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=groups["paid"].mean(), discount_share=saved / (paid + saved))


@exercise.mistake("`paid_per_trip` is the household's total. Divide it by the number of trips.")
def gives_the_total(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`paid` was multiplied by `quantity`. It is already the amount for the whole line."
)
def multiplies_by_the_quantity(lines: Array, today: int) -> Array:
    lines = lines.assign(paid=lines["paid"] * lines["quantity"])
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`days_away` counts from an earlier trip. It should count from the household's latest one, "
    "which has the largest day."
)
def counts_from_the_first_trip(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].min(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`days_away` counts from the household's last line in the table. The lines can be in any "
    "order: take the largest day."
)
def takes_the_last_line(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].last(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`days_away` counts up to the latest day in the table. It should count up to `today`."
)
def ignores_today(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": lines["day"].max() - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake("`days_away` has the wrong sign. Subtract the latest day from `today`.")
def subtracts_today(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": groups["day"].max() - today, "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "`discount_share` divides by what was paid. Divide by the full price, which is `paid` plus "
    "`discount`."
)
def divides_by_what_was_paid(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / paid)


@exercise.mistake(
    "`discount_share` is the mean of the lines' shares, so a cheap line counts as much as an "
    "expensive one. Add up first, and divide afterwards."
)
def averages_the_shares(lines: Array, today: int) -> Array:
    lines = lines.assign(share=lines["discount"] / (lines["paid"] + lines["discount"]))
    groups = lines.groupby("household")
    paid = groups["paid"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=groups["share"].mean())


@exercise.mistake(
    "The households are in the order in which they first appear. Sort them by number."
)
def keeps_the_order_of_the_lines(lines: Array, today: int) -> Array:
    groups = lines.groupby("household", sort=False)
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "The household's number is in a column, where k-means would take it for a feature. It should "
    "be the index."
)
def keeps_the_household_as_a_column(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(
        paid_per_trip=paid / trips, discount_share=saved / (paid + saved)
    ).reset_index()


@exercise.mistake(
    "`discount_share` is the mean of the baskets' shares, so a small basket counts as much as a "
    "large one. Add up the household's amounts first, and divide once."
)
def averages_the_baskets(lines: Array, today: int) -> Array:
    how = {"day": "max", "paid": "sum", "discount": "sum"}
    baskets = lines.groupby(["household", "basket"]).agg(how)
    own = baskets.eval("share = discount / (paid + discount)").groupby("household")
    table = pd.DataFrame({"days_away": today - own["day"].max(), "trips": own.size()})
    return table.assign(paid_per_trip=own["paid"].mean(), discount_share=own["share"].mean())


@exercise.mistake("`discount_share` is a percentage. Leave it as a share, between 0 and 1.")
def gives_a_percentage(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    trips = groups["basket"].nunique()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=100 * saved / (paid + saved))


@exercise.mistake(
    "Only the first line of each basket counts in your amounts, as after `drop_duplicates`. One "
    "line is enough to count a trip, but the money is on all of them."
)
def keeps_one_line_a_basket(lines: Array, today: int) -> Array:
    groups = lines.drop_duplicates("basket").groupby("household")
    paid, saved, trips = groups["paid"].sum(), groups["discount"].sum(), groups.size()
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": trips})
    return table.assign(paid_per_trip=paid / trips, discount_share=saved / (paid + saved))


@exercise.mistake(
    "In `paid_per_trip`, each basket counts as the mean of its lines. A trip costs their total. "
    "Does a step average where it should add, as `pivot_table` does by default?"
)
def averages_within_baskets(lines: Array, today: int) -> Array:
    groups = lines.groupby("household")
    paid, saved = groups["paid"].sum(), groups["discount"].sum()
    baskets = lines.groupby(["household", "basket"])["paid"].mean().groupby("household")
    table = pd.DataFrame({"days_away": today - groups["day"].max(), "trips": baskets.size()})
    return table.assign(paid_per_trip=baskets.mean(), discount_share=saved / (paid + saved))
