"""Tables that touch in a sheet are parted, and one table with a column of words in its middle is not."""

import pytest

from tests.reading.test_sheets import workbook
from tests.reading.texts import read

pytestmark = pytest.mark.parametrize("suffix", ["xlsx", "xls", "csv"])


def tables_of(suffix, typed):
    """Read rows that are typed with commas and slashes. Return the tables in the same form, and what is left out."""
    rows = [[int(cell) if cell.isdecimal() else cell or None for cell in row.split(",")] for row in typed.split("/")]
    item = read(f"a.{suffix}", typed.replace("/", "\n") if suffix == "csv" else workbook(suffix, rows))
    tables = item.text.strip().removeprefix("S\n").split("\n\n")
    return [table.replace("\t", ",").replace("\n", "/") for table in tables], item.left_out


@pytest.mark.parametrize(
    ("typed", "left", "right"),
    [
        (
            "Sites,,Regions,/Site,Staff,Region,Vans/Oslo,96,West,14",
            "Sites/Site,Staff/Oslo,96",
            "Regions/Region,Vans/West,14",
        ),
        ("Item,Sales,Region,Sales/Tea,96,West,14", "Item,Sales/Tea,96", "Region,Sales/West,14"),
        ("Site,Staff,City,Vans/Oslo,96,Moss,14/,,Alta,3", "Site,Staff/Oslo,96", "City,Vans/Moss,14/Alta,3"),
        (
            "Site,Staff,Firm,Vans/Oslo,9,Brisk,14/Moss,7,,/Alta,3,,",
            "Site,Staff/Oslo,9/Moss,7/Alta,3",
            "Firm,Vans/Brisk,14",
        ),
        ("Site,Staff,City,Vans/Oslo,9,Moss,4/Total,9,Total,4", "Site,Staff/Oslo,9/Total,9", "City,Vans/Moss,4/Total,4"),
        ("Site,Staff,,/Oslo,9,City,Vans/Alta,3,Moss,4", "Site,Staff/Oslo,9/Alta,3", "City,Vans/Moss,4"),
        (
            "No,Site,Staff,No,Firm,Vans/1,Oslo,9,1,Brisk,4/2,Moss,7,2,Swift,3",
            "No,Site,Staff/1,Oslo,9/2,Moss,7",
            "No,Firm,Vans/1,Brisk,4/2,Swift,3",
        ),
        (
            "Site,Staff,Manager,Firm,Vans/Oslo,9,Kari,Brisk,4/,,,Swift,3",
            "Site,Staff,Manager/Oslo,9,Kari",
            "Firm,Vans/Brisk,4/Swift,3",
        ),
    ],
    ids=["titles", "same measures", "longer", "shorter", "totals", "lower", "ranked", "after words"],
)
def test_tables_that_touch_are_parted(suffix, typed, left, right):
    assert tables_of(suffix, typed) == ([left, right], ())


@pytest.mark.parametrize(
    "typed",
    [
        "Site,Staff,Manager,Vans/Oslo,96,Kari,14/Moss,7,Ola,3",
        "Site,Staff,Firm,Vans/Oslo,96,Brisk,14/Moss,7,Brisk,3",
        "Site,Staff,Firm,Vans/Oslo,96,Brisk,14/Moss,7,,3",
        "Site,Staff,Firm,Vans/Oslo,96,Brisk,14/Total,96,,14",
        "Site,Staff,Year,Vans/Oslo,96,2019,14/Moss,7,2021,3",
        "Site,Staff,Manager,Vans/Oslo,none,Kari,14/Moss,7,Ola,3",
        "Site,Staff,Firm/Oslo,96,Brisk/Moss,7,Swift",
        "Site,Firm,Staff,Vans/Oslo,Brisk,96,14/Moss,Swift,7,3",
        "Item,Price,Maker,Stock,Colour,Sold/Mug,9,Brisk,14,Red,3/Pot,7,Swift,3,Blue,1",
        "Site,Staff,Firm,Vans/" + "/".join(f"Site {at},9,Firm {at},4" for at in range(30)),
    ],
    ids=["property", "repeats", "gap", "one total", "years", "missing figure", "last", "second", "record", "long"],
)
def test_one_table_with_a_column_of_words_stays_whole(suffix, typed):
    assert tables_of(suffix, typed) == ([typed], ())


def test_where_it_is_not_clear_no_subject_gets_anothers_figures_and_the_doubt_is_reported(suffix):
    tables, (note,) = tables_of(suffix, "Site,Staff,Firm,Vans/Oslo,96,Brisk,14/Moss,7,Swift,3")
    assert tables == ["Site,Staff/Oslo,96/Moss,7", "Firm,Vans/Brisk,14/Swift,3"]
    assert "column Firm: ambiguous_layout" in note


@pytest.mark.parametrize(
    "body",
    ["Oslo,9.6E+01,Brisk,1.4E+01", "Oslo,96 t,Brisk,14 t", ",-,,-/Oslo,96,Brisk,14", "Oslo,none,3M,14/Moss,7,Swift,3"],
)
def test_the_spelling_of_the_figures_does_not_join_the_tables(suffix, body):
    tables, _ = tables_of(suffix, f"Site,Staff,Firm,Vans/{body}")
    assert [table.partition("/")[0] for table in tables] == ["Site,Staff", "Firm,Vans"]


@pytest.mark.parametrize(
    ("second", "doubts"), [("Site,Sales,Profit/Moss,30,4", 0), ("Firm,Sales,Profit/Brisk,30,4", 1)]
)
def test_a_header_right_under_a_table_starts_another(suffix, second, doubts):
    tables, left_out = tables_of(suffix, f"Site,Staff,Vans/Oslo,9,2/{second}")
    assert (tables, len(left_out)) == (["Site,Staff,Vans/Oslo,9,2", second], doubts)


@pytest.mark.parametrize("words", ["Manager,Kari,Ola", "Insured,Yes,No", "Fuel,petrol,diesel"])
def test_a_row_of_properties_starts_no_table(suffix, words):
    typed = f"Site,Oslo,Moss/Staff,9,2/{words}/Vans,3,4"
    assert tables_of(suffix, typed) == ([typed], ())


@pytest.mark.parametrize(
    "typed",
    [
        "Product,Price,Supplier,Stock/Chair,49,Acme,12/Desk,199,Birch,4",
        "Name,Age,Team,Salary/Ann,34,Sales,50000/Bob,41,Legal,61000",
        "Invoice,Amount,Customer,Days/A1,400,Acme,12/A2,900,Birch,3",
        "Company,Revenue,Headquarters,Staff/Acme,120,Leeds,400/Birch,80,Hull,250",
        "Study,N,Design,Deaths/Smith,120,Trial,4/Lee,80,Cohort,2",
        "Student,Score,Passed,Attempts/Ann,80,Yes,1/Bob,40,No,3",
        "Metric,Acme,Birch/Revenue,10,20/Auditor,Lund,Berg/Staff,100,500",
        "Feature,Basic,Pro/Price,10,20/Vendor,Acme,Birch/Seats,1,5",
        "Student,Maths,Physics/Ann,80,70/Bob,Absent,Exempt/Cy,60,50",
    ],
)
def test_an_everyday_table_stays_whole_and_raises_no_doubt(suffix, typed):
    assert tables_of(suffix, typed) == ([typed], ())


def test_summary_rows_that_fill_only_the_first_columns_part_no_table(suffix):
    body = "Region,Sales,Best seller,Units/North,120,Chair,30/South,80,Desk,25"
    (table,), left_out = tables_of(suffix, f"{body}/Total,200,,/Average,100,,")
    assert (table.rstrip(","), left_out) == (f"{body}/Total,200,,/Average,100", ())
