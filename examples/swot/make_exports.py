"""Writes an invented shop's orders and reviews, ending today: make_exports.py FOLDER [ORDERS_A_DAY]"""

import csv
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

DAYS = 200
ORDER_COLUMNS = [
    "Name",
    "Email",
    "Financial Status",
    "Currency",
    "Subtotal",
    "Shipping",
    "Total",
    "Discount Amount",
    "Created at",
    "Lineitem quantity",
    "Lineitem name",
    "Lineitem price",
    "Lineitem sku",
    "Billing Name",
    "Billing Street",
    "Cancelled at",
    "Refunded Amount",
]
# Name, SKU, price and popularity.
ITEMS = (
    ("House Espresso - 250 g", "ESP-250", 11.5, 26),
    ("House Espresso - 1 kg", "ESP-1000", 38.0, 6),
    ("Ethiopia Guji - 250 g", "GUJ-250", 15.0, 24),
    ("Colombia Huila - 250 g", "HUI-250", 13.5, 20),
    ("Decaf Peru - 250 g", "DEC-250", 12.5, 10),
    ("Paper Filters", "FIL-100", 6.0, 11),
    ("Hand Grinder", "GRI-1", 64.0, 3),
)


def orders(chance: random.Random, a_day: int) -> Iterator[list[object]]:
    number = 1000
    for ago in range(DAYS, -1, -1):
        placed, lately = f"{datetime.now(UTC) - timedelta(days=ago):%Y-%m-%d}", ago < 90
        for _ in range(round(a_day * (1.2 if lately else 1) * chance.uniform(0.6, 1.4))):
            number, customer = number + 1, chance.randrange(a_day * 150)
            items = set(chance.choices(ITEMS, [item[3] for item in ITEMS], k=chance.randint(1, 3)))
            lines = [(chance.randint(1, 2), name, price, sku) for name, sku, price, _ in sorted(items)]
            listed = sum(quantity * price for quantity, _, price, _ in lines)
            discount = round(listed * 0.1, 2) if chance.random() < 0.3 else 0
            subtotal = round(listed - discount, 2)
            total = round(subtotal + 4.5, 2)
            refunded = total if chance.random() < (0.07 if lately else 0.02) else 0
            email, when = (
                f"buyer{customer}@example.com",
                f"{placed} {chance.randrange(24):02}:{number % 60:02}:00 +0100",
            )
            amounts = ["refunded" if refunded else "paid", "EUR", subtotal, 4.5, total, discount]
            yield [
                f"#{number}",
                email,
                *amounts,
                when,
                *lines[0],
                f"Buyer {customer}",
                f"{customer} Mill Lane",
                "",
                refunded,
            ]
            yield from ([f"#{number}", email, *[""] * 6, when, *line, *[""] * 4] for line in lines[1:])


def reviews(chance: random.Random) -> Iterator[list[object]]:
    for ago in range(DAYS, -1, -1):
        stars = chance.choices((5, 4, 3, 2), (76, 20, 3, 1) if ago < 90 else (50, 30, 13, 7))[0]
        day = f"{datetime.now(UTC) - timedelta(days=ago):%Y-%m-%d} 10:00:00 UTC"
        yield ["Coffee", "As described.", stars, day, "ok", f"Buyer {ago}", f"buyer{ago}@example.com"]


def write(path: Path, header: list[str], rows: Iterator[list[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(header)
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    folder, chance = Path(sys.argv[1]), random.Random(7)
    write(folder / "orders.csv", ORDER_COLUMNS, orders(chance, int(sys.argv[2]) if sys.argv[2:] else 5))
    review_columns = ["title", "body", "rating", "review_date", "curated", "reviewer_name", "reviewer_email"]
    write(folder / "reviews.csv", review_columns, reviews(chance))
