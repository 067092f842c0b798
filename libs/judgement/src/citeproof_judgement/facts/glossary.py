"""The usual names of measures, and the words that say nothing about what a figure measures."""

from citeproof_text.vocabulary import term_set

WHOLE = "whole"
"""The term for "total", "consolidated" and the like."""

STATISTIC = "statist"
"""The term for a P value, a confidence interval or a standard deviation, which only qualify another figure."""

_OF_SALES = r",? as an? (?:%|percent(?:age)?) of (?:net |total )?(?:sales|revenues?)"
_CASH_FROM = r"(?:net )?cash(?: flows?)? (?:\(?(?:provided|generated|used)(?: by| in| for| from)?\)?[ /]*|from )+"

# Each phrase is read as the words before its colon. The first phrase that fits is used.
PHRASES = rf"""
cogs: costs? of (?:net )?(?:goods sold|products sold|goods|sales|revenues?)|cogs
sga expense: sg&a(?: expenses?| costs?)?|selling,? general,? (?:and|&) administrative(?: expenses?| costs?)?|overheads?
general administrative: g&a
research development: r&d
selling marketing: sales (?:and|&) marketing
depreciation amortization: d&a
capex: capex|capital (?:expenditures?|spending|spend)
capex: (?:additions to|purchases? of) property(?:,? plant)?,?(?: and| &) equipment
property equipment: pp&e|property,? plant,? (?:and|&) equipment|fixed assets?
profit pershare: eps
pershare diluted: (?:per|a) (?:fully )?diluted (?:common )?share
pershare basic: (?:per|a) basic (?:common )?share
pershare: per[- ](?:common |ordinary )?share|a share\b(?! of)
revenue: net (?:sales|revenues?)|sold(?= ·)|turnover|top[- ]line
pretax: pre-?tax|before (?:provision for )?(?:income )?tax(?:es|ation)?
netprofit profit: net (?:income|earnings|profits?|\(?loss(?:es)?\)?)(?: ?/? ?\(?(?:loss|income|earnings)\)?)?
netprofit profit: bottom[- ]line
profit: (?:lost|losing|earned|earning|netted)(?= ·)
nongaap: non-u\.s\. ?gaap
gross margin: gross (?:profit|margin){_OF_SALES}
operating margin: operating (?:income|profit){_OF_SALES}
netprofit margin: net (?:profit )?margins?
operating profit: (?:income|earnings|profit|loss)(?: \((?:loss|income)\))? from operations|ebit
operating cash flow: {_CASH_FROM}(?:our )?operat(?:ing activities|ions)
investing cash flow: {_CASH_FROM}investing activities
financing cash flow: {_CASH_FROM}financing activities
cash equivalents: cash,? (?:and|&) (?:cash )?equivalents
tax: income tax(?:es)?
sharebased compensation: (?:stock|share|equity)[- ]based (?:compensation|pay)|stock compensation
repurchase: (?:(?:share|stock) )?buy-?backs?|(?:bought|buy(?:s|ing)?) back|(?:share|stock) repurchases?
impairment: write-?downs?|wrote down|written down
likeforlike: comparable(?! period)|comps?|same[- ]store|like[- ]for[- ]like
online: e-?commerce
nongaap: (?<!-)adjusted|non-?gaap|underlying
excluding: stripp(?:ing|ed) (?:out|of)
constantcurrency: constant[- ]currency|constant[- ]dollars?|currency[- ]neutral
international: outside (?:of )?the (?:u\.s\.?|us|united states)|non-u\.?s\.?|overseas|abroad
unitedstates: united states(?: of america)?|u\.s\.a?\.?|(?-i:USA?)|domestic
unitedkingdom: united kingdom|u\.k\.?|(?-i:UK)|britain
headoffice: corporate
equity: (?:stock|share)(?:holders|owners)['’]? equity
shareholder: stockholders?
debt: borrowings?|indebtedness
expense: costs?|spending|spend|spent|expenditures?|outlays?
average: (?<!would |will |could )mean|averaged
mortality: death rate
statistic: p[- ]?values?|^p$|(?-i:CI|SD|IQR)|confidence intervals?|standard (?:deviation|error)s?
whole: (?:company|group|firm|enterprise)-?wide|worldwide|global(?:ly)?|overall|consolidated|totals?|in all|as a whole
"""

# They give a figure's size, direction or arithmetic, or merely report it.
EMPTY = term_set("""
    report record post book reach stand come amount figure number value show see take get hit bring make generate
    deliver achieve experience face incur recognize maintain represent account equal total totaled totalled end hold
    carry percent percentage point basis change difference compare comparison relative prior previous earlier later
    ago respectively approximately precisely exact absolute combined together sum cumulative aggregate ratio times
    fold million billion thousand dollar period date time fiscal year month quarter annual quarterly ended company
    corporation inc co corp ltd group registrant following table summary summarize present follows set forth consist
    unaudited condensed except data primarily mainly largely due driven result reflect significant significantly
    slightly substantially sharply modest notably bit little touch inch edge land experienced better strong worth
    level mark go went gone finish start begin stay remain continue item add behind twice doubled tripled halved
""")

# They say little alone: one that is missing on either side is no sign of another measure.
WEAK = term_set("""
    net expense segment division business unit activity balance outstanding attributable common stock share rate
    provision charge related use base include contribute supply earn pay receive produce note work sell category line
    data actual close people person size score weighted diluted flow equivalents
""")

QUALIFIERS = term_set("""
    nongaap gross operating netprofit pretax pershare basic likeforlike constantcurrency organic other deferred accrued
    current noncurrent average median margin forma excluding restricted comprehensive noncontrolling discontinued free
    cogs interest tax statistic
""")
"""A figure with one of these and a figure without it measure different things."""

BASES = frozenset({"nongaap", "pershar", "forma"})
"""The qualifiers that hold for a whole group of rows."""
