"""A student's table is read as its author meant it, or refused with the cause and the fix."""

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kmeans_course import tables
from kmeans_course.errors import InputError
from kmeans_course.tables import load_table

CLEAN = "size,price\n1.5,1200\n-2.25,35\n3,4.5\n"
EXPECTED = pd.DataFrame({"size": [1.5, -2.25, 3], "price": [1200, 35, 4.5]})


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, *args, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_table(path, *args, **options)

    return write_and_load


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        "size;price\n1,5;1.200\n−2,25;35\n3;4,5\n",
        "size;price\n1,5;1\u202f200\n-2,25;35\n3;4,5\n",
        'size,price\n"1,5",1200\n"-2,25",35\n3,"4,5"\n',
        'size,price\n+1.5,"1,200"\n-225e-2,35\n3.,4.5\n',
    ],
)
def test_other_spellings_give_the_same_table(load, capsys, text):
    pd.testing.assert_frame_equal(load(text), EXPECTED)
    assert capsys.readouterr().out == "Read 3 rows of 'size', 'price'.\n"


def with_column(name, *cells):
    lines = zip([name, *cells], CLEAN.splitlines(), strict=True)
    return "".join(f"{cell},{line}\n" for cell, line in lines)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Shop survey\n\n" + CLEAN, "line 1: a title"),
        ("Shop survey,\n" + CLEAN, "line 1: a title"),
        (CLEAN + "Source: made up\n", "line 5: a title, note"),
        (CLEAN + "size,price\n", "line 5: a title, note, total or repeated header"),
        (with_column("shop", "a", "b", "c") + "Total,2.25,1239.5\n", "line 5: a title, note"),
        (with_column("tags", "a;b", '"c,\nd"', "e;f"), "column 'tags': it holds text"),
        (with_column("day", "2024-01-05", "05/01/2024", "5.1.2024"), "column 'day': it holds text"),
        (with_column("year", 2024, "2024.0", 2024), "column 'year': it has the same value"),
        (with_column("age", "", 4, "NA"), "column 'age': it is mostly empty"),
        (with_column("CustomerID", 17, 4, 9), "column 'CustomerID': it looks like an identifier"),
        (with_column("", 0, 1, 2), "column 1: it has no name"),
        (CLEAN + "7,\nn/a,8\n", "lines 5, 6: a value is missing"),
    ],
)
def test_what_is_left_out_is_named(load, capsys, text, said):
    pd.testing.assert_frame_equal(load(text), EXPECTED)
    assert f"Left out {said}" in capsys.readouterr().out


def test_the_index_skips_rows_that_were_left_out(load):
    assert load("a,b\n1,2\n3,\n5,6\n").index.tolist() == [0, 2]


def test_row_numbers_are_left_out_unless_asked_for(load):
    text = "no,acid,grid\n" + "".join(f"{i},{i * i},{-i}\n" for i in range(1, 13))
    assert load(text).columns.tolist() == ["acid", "grid"]
    assert load(text, ["grid", "no"]).iloc[-1].tolist() == [-12, 12]


def test_a_gap_in_a_column_that_is_not_chosen_costs_no_row(load):
    pd.testing.assert_frame_equal(load(with_column("age", 3, "", 5), ["size", "price"]), EXPECTED)


@pytest.mark.parametrize(
    ("content", "options", "first_row"),
    [
        ("a;b\n1.234;5\n2.500;6\n", {"decimal": "."}, [1.234, 5]),
        ("a;b\n1.234;5\n2.500;6\n", {"decimal": ","}, [1234, 5]),
        ("a,b\n1.234,5\n2.500,6\n", {}, [1.234, 5]),
        ("town,2019,2020\nx,1,2\ny,3,4\n", {"header_line": 1}, [1, 2]),
        ("Shops,north\na,b\n1,2\n3,4\n", {"header_line": 2}, [1, 2]),
        ("é,b\n1,2\n3,4\n".encode("cp1252"), {"encoding": "cp1252"}, [1, 2]),
        ("a\n1,5\n2,5\n", {}, [1.5]),
    ],
)
def test_doubtful_files_are_settled(load, content, options, first_row):
    assert load(content, **options).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a;b\n1.234;5\n2.500;6\n", r"'1\.234' on line 2 .*decimal='\.' or decimal=','"),
        ('a,b\n7,5\n"1,234",6\n', "'1,234' on line 3 .*decimals or thousands"),
        ("a;b\n1.5;5\n2,5;6\n", r"'1\.5' on line 2 .* but '2,5' on line 3"),
        (CLEAN + "about 4,2\n", r"'about 4' on line 5 \(column 'size'\).*correct it"),
        (CLEAN + "inf,2\n", "'inf' on line 5"),
        (CLEAN + "1e999,2\n", "'1e999' on line 5"),
        (CLEAN + "1,5,2\n", "Line 5 has 3 cells.*put quotes"),
        ("a,b,note\n1,2,\n3,4,\n1,5,2,\n", "Line 4 has 4 cells"),
        (CLEAN + '"1,2\n3,4\n', "Line 5 .*quotation mark"),
        ("1,2\n3,4\n5,6\n", "Line 1 should name every column"),
        ("a,a\n1,2\n3,4\n", "More than one column is called 'a'"),
        ("a,b\n1,\n,4\n", "Fewer than two rows"),
        ("a,b\nx,y\nz,w\n", "No column can be clustered"),
        ("a,b\n", "no data"),
        ("", "no data"),
        ("é,b\n1,2\n".encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
)
def test_refusals_name_the_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["prize"]}, "no column 'prize': the file has 'size', 'price'"),
        ({"decimal": ","}, r"'1\.5' on line 2"),
        ({"decimal": "comma"}, "decimal must be"),
        ({"header_line": 0}, "header_line is 0"),
        ({"encoding": "klingon"}, "no text encoding called 'klingon'"),
    ],
)
def test_wrong_options_are_refused(load, options, message):
    with pytest.raises(InputError, match=message):
        load(CLEAN, **options)


def test_missing_and_oversized_files_are_refused(tmp_path):
    path = tmp_path / "big.csv"
    with pytest.raises(InputError, match="There is no file at"):
        load_table(path)
    with path.open("wb") as file:
        file.truncate(tables.MAX_MEGABYTES * 1_000_000 + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        load_table(path)


def test_a_long_table_is_read_exactly(load):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100_000, 2)), columns=["a", "b"])
    loaded = load(table.to_csv(index=False, sep=";", decimal=","))
    pd.testing.assert_frame_equal(loaded, table, check_exact=True)


def test_a_notebook_shows_one_sentence_and_no_traceback(tmp_path, capsys):
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=settings, ipython_dir=str(tmp_path), user_ns={"f": load_table})
    shell.run_cell("f('absent.csv')")
    (line,) = capsys.readouterr().out.strip().splitlines()
    assert line.startswith("InputError: There is no file at")
