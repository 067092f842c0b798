"""The thresholds of the market rules."""

from decimal import Decimal

# A store's signals.
WINDOW_DAYS = 90
OLD_EXPORT_DAYS = 45
FEWEST_ORDERS = 10
FEWEST_REVIEWS = 5
FEWEST_MATCHES = 3
FEWEST_PRODUCTS = 3
# Below this many rows a signal has low confidence, and below the next medium.
SMALL_SAMPLE = 20
FAIR_SAMPLE = 100
# The percentages from which money or stock counts as being at risk.
REFUNDS_AT_RISK = 5
DISCOUNTS_AT_RISK = 15
CONCENTRATION_AT_RISK = 35
SOLD_OUT_AT_RISK = 5
DEAD_STOCK_AT_RISK = 10
# The percentage of units sold that must be found in the catalogue before anything is said to be unsold.
ORDERS_MATCHED = 80
# The smallest difference that is worth an item or a rating: relative, and for percentages and stars absolute.
MATERIAL = Decimal("0.05")
MATERIAL_POINTS = Decimal("0.3")
MATERIAL_STARS = Decimal("0.2")
# How far a value may drift from the one that a user decided on.
DECISION_TOLERANCE = Decimal("0.02")
# A market report bears on a store if more than this share of its products' names has a word of the report's subject,
# or else if the embeddings of the two are this similar. `benchmarks/market_relevance.py` measures all three.
PRODUCTS_NAMING_A_TOPIC = 0.15
TOPIC_SIMILARITY = 0.42
COMPETITOR_SIMILARITY = 0.92
