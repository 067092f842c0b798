"""Two small annual reports, with the parts that have led answers astray."""

NORVATH = """# Norvath Mining Ltd annual report 2023

Norvath Mining Ltd ("Norvath" or the "Company") reports on the year ended December 31, 2023.

## Contents

Business\t3
Risk Factors\t9
Net profit and revenue\t14
Outlook\t21
Financial statements\t25

## Forward-looking statements

This report contains forward-looking statements about revenue, which are subject to risks and uncertainties.

## Competition

Our industry competes mainly on price and on the purity of the ore. Our main competitors are Corvane Metals, Dunmore \
Resources and Ashby Copper.

## Risk Factors

The risks described below should be read together with our financial statements.

A fall in the price of copper would reduce our earnings.

Copper is traded worldwide, and we do not hedge our sales of it. Prices have halved before.

Strikes at our mines could stop production for months.

Most of our miners belong to one union. Its agreement ends next year.

Stricter water permits may force us to close the Talvi pit.

The pit lies near a protected lake. Its permit is under review.

## Results

(in millions)
\t2023\t2022\t2021
Total revenue\t$1,250\t$1,000\t$800
Selling and marketing\t$60\t$55\t$52
Research and development\t$40\t$45\t$30
Operating income\t$250\t$180\t$120
Net income\t$150\t$120\t$90

## Fourth quarter

(in millions)
\tThree months ended December 31, 2023\tThree months ended December 31, 2022
Total revenue\t$340\t$290
Net income\t$41\t$33

## Revenue by segment

(in millions)
\t2023\t2022
Nordic\t$700\t$600
Canada\t$350\t$280
Chile\t$200\t$120
Total revenue\t$1,250\t$1,000

## Outlook

For 2024 the Company expects revenue of $1,300 million to $1,400 million.
"""

BELHAVEN = """# Belhaven Foods Inc annual report 2023

Belhaven Foods Inc ("Belhaven" or the "Company") reports on the year ended December 31, 2023.

## Results

(in millions)
\t2023\t2022
Total revenue\t$2,400\t$2,300
Net income\t$96\t$110
"""

FILINGS = {"Norvath Mining Ltd annual report 2023": NORVATH, "Belhaven Foods Inc annual report 2023": BELHAVEN}
