import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.receipts import same_lines
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import TINY, Array

TEXT = ["department", "category", "brand"]


def clean_lines(lines: Array) -> pd.DataFrame:
    columns = {name: column.to_numpy() for name, column in lines.items()}
    for name in TEXT:
        columns[name] = np.where(pd.isna(columns[name]), "UNKNOWN", columns[name])
    is_sale = np.minimum(columns["quantity"], columns["paid"]) > 0
    is_fuel = (columns["quantity"] > 1000) | (columns["department"] == "FUEL")
    columns["department"] = np.where(is_fuel, "FUEL", columns["department"])
    columns["quantity"] = np.where(is_fuel, 1, columns["quantity"])
    return pd.DataFrame({name: values[is_sale] for name, values in columns.items()})


def as_lines(index: Array = None, **columns: Array) -> pd.DataFrame:
    """A table with all the columns of the receipts. Those not given are the same in every row."""
    usual = {"household": 6, "basket": 1, "day": 3, "hour": 9}
    usual_product = {"department": "DELI", "category": "HAM", "brand": "Private"}
    usual_sale = {"quantity": 1, "paid": 2.5, "discount": 0.0}
    return pd.DataFrame({**usual, **usual_product, **usual_sale, **columns}, index)


def case(name: str, lines: pd.DataFrame, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"lines": lines}, weight, secret)


exercise = Exercise(
    clean_lines,
    hints=[
        "Take the rules one at a time. A comparison such as `lines['paid'] > 0` gives a mask. Join "
        "two masks with `&` or `|`, each in its own parentheses.",
        "`lines[mask].copy()` is a table of your own. Change some of its values with "
        "`table.loc[mask, 'quantity'] = 1`, and fill gaps with `fillna`.",
        "Keep the sales and copy them. Set `department` where the quantity is above 1000. Then set "
        "`quantity` where the department is 'FUEL'. Return the table with its gaps filled.",
    ],
    examples=[
        case(
            "lines that are no sale",
            as_lines(quantity=[2, 0, 1, 0, 1], paid=[4.5, 0, 0, 3, 0.01]),
        ),
        case(
            "fuel, in and outside its department",
            as_lines(
                department=["MISC", "FUEL", "FUEL", "DELI", "MISC"],
                quantity=[1001, 9500, 40, 1000, 40],
                paid=[2.25, 21, 0.09, 950, 5],
            ),
        ),
        case(
            "gaps, two equal lines, and an index that skips numbers",
            as_lines(
                [7, 2, 9, 4, 5],
                department=[np.nan, "DELI", "DELI", "MEAT", np.nan],
                category=[np.nan, "HAM", "HAM", np.nan, "SOUP"],
                brand=["National", "Private", "Private", np.nan, "Private"],
                quantity=[1, 1, 1, 3, 4000],
            ),
        ),
        case(
            "negative values, and a shuffled index",
            as_lines(quantity=[-1, 3, 1, -2], paid=[2, 1.75, -4, -6]).set_axis([2, 0, 3, 1]),
        ),
        case(
            "twelve lines in no order, with large discounts",
            as_lines(household=[12, 6] * 6, day=range(12, 0, -1), quantity=range(12), discount=3.0),
        ),
        case(
            "a department with FUEL in its name", as_lines(department=["FUEL CANS"], quantity=[2])
        ),
        case("fuel that is no sale", as_lines(department=["FUEL", "DELI"], quantity=[0, 2])),
        case("amounts with many decimals", as_lines(paid=[1.23456, 3], discount=[0.98765, TINY])),
        case("the only fuel is in the first line", as_lines(quantity=[2500, 3])),
        case("a little fuel", as_lines(department=["DELI", "FUEL"], quantity=[3, 40])),
    ],
    cases=[
        case(
            "lines with no quantity, or nothing paid",
            as_lines(quantity=[0, 3, 2, 0, 1], paid=[0, 0.01, 0, 1.25, 7.99]),
            weight=2,
            secret=False,
        ),
        case(
            "fuel in its own department",
            as_lines(
                department=["FUEL", "LIGHTER FUEL", "FUEL"], quantity=[12040, 7, 7], paid=[27, 9, 1]
            ),
        ),
        case(
            "fuel in other departments",
            as_lines(department=["MEAT", "MISCELLANEOUS", "MISC"], quantity=[1001, 8000, 1000]),
        ),
        case(
            "gaps in each column of text",
            as_lines(
                department=["MEAT", np.nan, "DELI", "DELI"],
                category=["BEEF", "HAM", np.nan, "HAM"],
                brand=[np.nan, "National", "Private", "Private"],
            ),
            weight=2,
        ),
        case("equal lines, which all stay", as_lines(household=[12, 12, 6] * 5, discount=4.0)),
        case(
            "all the rules together, with negative values and a shuffled index",
            as_lines(
                [30, 4, 11, 0, 8, 2, 1],
                department=["FUEL", np.nan, "MEAT", np.nan, "DELI", "FUEL", "MEAT"],
                quantity=[0, 2, -1, 7300, 2, 5100, -3],
                paid=[4, 3.49, 2, 16.5, -1, 0, -2],
            ),
        ),
        case(
            "amounts with many decimals",
            as_lines(paid=[8, 0.54321], discount=[2 * TINY, 1.00004]),
            weight=0.25,
        ),
        case("a little fuel", as_lines(department=["FUEL", "MEAT"], quantity=[25, 2]), 0.25),
    ],
    judge=same_lines,
)


@exercise.right
def with_loc(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.right
def with_mask(lines: Array) -> Array:
    is_fuel = lines.quantity.gt(1000) | lines.department.eq("FUEL")
    mended = lines.assign(
        department=lines.department.mask(is_fuel, "FUEL"), quantity=lines.quantity.mask(is_fuel, 1)
    )
    return mended[lines.quantity.gt(0) & lines.paid.gt(0)].fillna("UNKNOWN").reset_index(drop=True)


@exercise.right
def with_a_loop(lines: Array) -> Array:
    rows = []
    for row in lines.fillna("UNKNOWN").to_dict("records"):
        if row["quantity"] > 0 and row["paid"] > 0:
            if row["quantity"] > 1000 or row["department"] == "FUEL":
                row.update(department="FUEL", quantity=1)
            rows.append(row)
    return pd.DataFrame(rows)


@exercise.right
def with_drop(lines: Array) -> Array:
    sales = lines.drop(lines.index[(lines["quantity"] <= 0) | (lines["paid"] <= 0)])
    for name in ["department", "category", "brand"]:
        sales[name] = sales[name].fillna("UNKNOWN")
    sales["department"] = np.where(sales["quantity"] > 1000, "FUEL", sales["department"])
    sales["quantity"] = np.where(sales["department"] == "FUEL", 1.0, sales["quantity"])
    return sales


@exercise.mistake(
    "A line stays when only one of `quantity` and `paid` is above 0. A sale needs both: keep the "
    "lines that pass both tests, joined with `&`."
)
def keeps_either(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) | (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "Lines on which nothing was paid are still there. A sale needs `paid` above 0 as well."
)
def keeps_unpaid_lines(lines: Array) -> Array:
    sales = lines[lines["quantity"] > 0].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "Lines with a negative value are still there. Ask whether a value is above 0, and not only "
    "whether it differs from 0."
)
def keeps_negative_values(lines: Array) -> Array:
    sales = lines[(lines["quantity"] != 0) & (lines["paid"] != 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "Equal lines were removed. Here they are no error: they are two products with the same price, "
    "and both were paid for."
)
def drops_equal_lines(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].drop_duplicates()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "Lines with a gap were removed, and the money on them is lost. Keep them, and write 'UNKNOWN' "
    "in the gap."
)
def drops_gaps(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].dropna()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales


@exercise.mistake(
    "The gaps are still there. Fill them with `fillna`, and keep the new table that it returns."
)
def leaves_the_gaps(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    sales.fillna("UNKNOWN")
    return sales


@exercise.mistake("Only the gaps in `department` are filled. `category` and `brand` have gaps too.")
def fills_one_column(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna({"department": "UNKNOWN"})


@exercise.mistake(
    "Fuel that was filed elsewhere keeps its large quantity and its department. Move those lines "
    "to 'FUEL' first, and then set the quantities."
)
def trusts_the_department(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "Fuel that was filed elsewhere has the quantity 1, but its old department. Once the quantity "
    "is 1, nothing shows that it is fuel: set the department first."
)
def resets_the_quantity_first(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[(sales["quantity"] > 1000) | (sales["department"] == "FUEL"), "quantity"] = 1
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "A line that was already in 'FUEL' keeps a quantity of 1000 or less. Every fuel line should "
    "end with the quantity 1."
)
def resets_large_quantities_only(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, ["department", "quantity"]] = "FUEL", 1
    return sales.fillna("UNKNOWN")


@exercise.mistake("A quantity of exactly 1000 was taken for fuel. The rule says above 1000.")
def includes_the_threshold(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] >= 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "A fuel line with no quantity became a sale, with the quantity 1. Remove the lines that are "
    "no sale first."
)
def removes_lines_last(lines: Array) -> Array:
    table = lines.fillna("UNKNOWN")
    table.loc[table["quantity"] > 1000, "department"] = "FUEL"
    table.loc[table["department"] == "FUEL", "quantity"] = 1
    return table[(table["quantity"] > 0) & (table["paid"] > 0)]


@exercise.mistake(
    "The fuel lines are unchanged. `table[mask]` makes a new table, so assigning to a column of "
    "that changes nothing. Do it in one step: `table.loc[mask, 'quantity'] = 1`.",
    code=r"\]\s*\[[^]]*\]\s*=[^=]",
)
def assigns_to_a_copy(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales[sales["quantity"] > 1000]["department"] = "FUEL"
    sales[sales["department"] == "FUEL"]["quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "`and` and `or` need one True or False, but a mask has one for each row. Join masks with `&` "
    "or `|`, and put each comparison in parentheses.",
    code=r"\b(and|or)\b",
)
def joins_masks_with_and(lines: Array) -> Array:
    return lines[lines["quantity"] > 0 and lines["paid"] > 0]


@exercise.mistake(
    "The old index has become a column. Write `reset_index(drop=True)`, or leave the index as it "
    "is.",
    code=r"reset_index",
)
def keeps_the_index_as_a_column(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].reset_index()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "A refund, with `quantity` and `paid` both negative, is still there. The product of two "
    "negative numbers is above 0 too: does each get a test of its own?"
)
def tests_the_product(lines: Array) -> Array:
    sales = lines[lines["quantity"] * lines["paid"] > 0].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.fillna("UNKNOWN")


@exercise.mistake(
    "A line with one gap has 'UNKNOWN' in all its text columns, so values that were known are "
    "lost. Fill only the gaps themselves."
)
def overwrites_lines_with_gaps(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    sales.loc[sales.isna().any(axis=1), ["department", "category", "brand"]] = "UNKNOWN"
    return sales


@exercise.mistake(
    "Lines that still have a gap after the fuel rules are missing, as they are after `dropna`. "
    "They are sales too: keep them, with 'UNKNOWN' in each gap."
)
def drops_gaps_last(lines: Array) -> Array:
    sales = lines[(lines["quantity"] > 0) & (lines["paid"] > 0)].copy()
    sales.loc[sales["quantity"] > 1000, "department"] = "FUEL"
    sales.loc[sales["department"] == "FUEL", "quantity"] = 1
    return sales.dropna()
