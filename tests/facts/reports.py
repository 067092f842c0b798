"""Invented company reports."""

from tests.facts.checking import document

HARLOW = document(
    """# Harlow Stores Inc.

Form 10-K for the fiscal year ended January 28, 2023.
Harlow Stores Inc. ("Harlow" or the "Company") reports on fiscal 2023.

## Consolidated statements of earnings

($ in millions, except per share amounts)
\tFiscal 2023\tFiscal 2022\tFiscal 2021
Revenue\t$46,298\t$51,761\t$47,262
Cost of sales\t36,386\t40,121\t36,689
Operating income\t1,795\t3,039\t2,391
Net earnings\t1,419\t2,454\t1,798
Diluted earnings per share\t$6.29\t$9.84\t$6.84

## Revenue by segment

($ in millions)
\tFiscal 2023\tFiscal 2022
Domestic\t$38,794\t$44,830
International\t4,504\t3,986
Services\t3,000\t2,945
Total revenue\t$46,298\t$51,761

## International segment

International revenue increased 13% in fiscal 2023, because new stores opened in Canada.

## Quarterly results

($ in millions)
\tThree months ended January 28, 2023\tThree months ended January 29, 2022
Revenue\t$14,735\t$16,365
Net earnings\t495\t626
""",
    "Harlow annual report",
)

PETALIA = document(
    """# Petalia Announces Fourth Quarter Fiscal 2023 Results

Net Sales of $2.3 Billion Compared to $1.9 Billion in the Year-Ago Quarter

## For the Fourth Quarter of Fiscal 2023

Net sales increased 21.1% to $2.3 billion. Operating income increased to $447.6 million.

## For the Full Year of Fiscal 2023

Net sales increased 16.4% to $7.1 billion compared to $6.1 billion in fiscal 2022. Operating income was $1.1 billion.
""",
    "Petalia Announces Fourth Quarter Fiscal 2023 Results",
)
