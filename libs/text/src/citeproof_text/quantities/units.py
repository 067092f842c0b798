"""Units and currencies. Values are converted within a system of units, never between systems or currencies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit or currency.

    `kinds` lists everything that the spelling can mean, the usual meaning first: a pound is money or weight.
    """

    kinds: tuple[str, ...]
    factor: Decimal = Decimal(1)

    def fits(self, other: "Unit") -> bool:
        """Return whether the two units can measure the same kind of thing."""
        return not set(self.kinds).isdisjoint(other.kinds)

    @property
    def name(self) -> str:
        return self.kinds[0]

    @property
    def is_money(self) -> bool:
        return self.name.isupper()


PERCENT = Unit(("percent",))
AGE = Unit(("month", "count"), Decimal(12))
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN"

# Spellings are separated by commas. A final "+" allows a plural "s".
_CURRENCIES = {
    _DOLLARS: "$,dollar+,dólares,долларов,доллара,долл,دولار",
    "USD": "us$,us $,u.s.$,u.s. $,$us,usd$,us dollar+,u.s. dollar+,us-dollar,美元",
    "CAD": "c$,ca$,cad$,canadian dollar+",
    "AUD": "a$,au$,aud$,australian dollar+",
    "NZD": "nz$,new zealand dollar+",
    "SGD": "s$,singapore dollar+",
    "HKD": "hk$,hong kong dollar+,港元",
    "TWD": "nt$",
    "BRL": "r$,reais",
    "EUR": "€,euro+,евро,欧元,يورو",
    "GBP": "£,pounds sterling,sterling,british pound+,英镑",
    "GBP pound": "pound+,pfund",
    "JPY CNY": "¥,￥",
    "JPY": "yen,円,日元",
    "CNY": "yuan,renminbi,rmb,元",
    "INR": "₹,rs,rs.,rupee+",
    "RUB": "₽,rouble+,ruble+,руб,рублей,рубля",
    "KRW": "₩",
    "CHF": "franc+,swiss franc+,franken",
    "SEK NOK DKK": "kr,krona,kronor,krone,kroner",
    "MXN ARS CLP COP PHP": "peso+",
    "PLN": "zł,zloty+",
    "TRY": "₺,lira",
    "NGN": "₦,naira",
    "ZAR": "rand",
    "ILS": "₪,shekel+",
    "UAH": "₴,hryvnia+",
    "KES": "ksh,shilling+",
    "BTC": "₿,bitcoin+",
}
_MEASURES = {
    "percent": {
        "1": "%,％,٪,percent,per cent,per-cent,pct,prozent,por ciento,pour cent,процентов,процента",
        "0.1": "‰",
    },
    "points": {
        "1": "percentage point+,percentage-point+,percent point+,% point+,%-point+,pp,p.p.,ppt+,prozentpunkte,"
        "prozentpunkten,puntos porcentuales,个百分点,п.п.",
        "0.01": "basis point+,basis-point+,bp+,basispunkte",
    },
    "points count": {"1": "point+,pt+"},
    "times count": {"1": "times,fold,x,×"},
    f"{_DOLLARS} EUR": {"0.01": "cent+,¢"},
    "GBP": {"0.01": "pence,penny"},
    "metre": {
        "1e-9": "nm,nanometre+,nanometer+",
        "1e-6": "µm,μm,micron+,micrometre+,micrometer+",
        "0.001": "mm,millimetre+,millimeter+",
        "0.01": "cm,centimetre+,centimeter+",
        "1": "m,metre+,meter+,metern,metros,м,метров,米",
        "1000": "km,kms,kilometre+,kilometer+,kilometern,kilómetros,км,километров,公里,千米",
    },
    "foot": {
        "0.08333333333333333333333333333": "inch,inches",
        "1": "ft,foot,feet",
        "3": "yard+,yd+",
        "5280": "mile+,mi",
    },
    "nautical-mile": {"1": "nautical mile+"},
    "square-metre": {
        "1": "m2,m²,sqm,sq m,square metre+,square meter+,quadratmeter,平方米",
        "1e4": "ha,hectare+,hektar",
        "1e6": "km2,km²,sq km,square km,square kilometre+,square kilometer+,quadratkilometer,平方公里",
    },
    "square-foot": {
        "1": "sq ft,sq. ft,sqft,square foot,square feet",
        "43560": "acre+",
        "27878400": "sq mi,square mile+",
    },
    "litre": {
        "0.001": "ml,millilitre+,milliliter+",
        "1": "litre+,liter+,l",
        "100": "hl,hectolitre+,hectoliter+",
        "1000": "m3,m³,cubic metre+,cubic meter+",
    },
    "gallon": {"1": "gallon+,gal", "0.125": "pint+"},
    "cubic-foot": {"1": "cubic foot,cubic feet"},
    "barrel": {"1": "barrel+,bbl"},
    "gram": {
        "1e-9": "ng,nanogram+",
        "1e-6": "µg,μg,ug,mcg,microg,microgram+",
        "0.001": "mg,milligram+",
        "1": "g,gram+,gramme+",
        "1000": "kg,kilo+,kilogram+,kilogramm,кг,公斤,千克",
        "1e6": "t,ton+,tonne+,metric ton+,metric tonne+,tonnen,toneladas,тонн,吨",
        "1e9": "kt,kilotonne+,kiloton+",
        "1e12": "megatonne+,megaton+",
        "1e15": "gt,gigatonne+,gigaton+",
    },
    "pound": {"1": "lb+", "0.0625": "oz,ounce+"},
    "second": {
        "1e-6": "µs,μs,microsecond+",
        "0.001": "ms,millisecond+",
        "1": "sec+,second+,sekunden",
        "60": "min+,minute+,minuten",
        "3600": "h,hr+,hour+,stunden",
        "86400": "day+,tage,tagen,días",
        "604800": "week+,wk+,wochen",
    },
    "month": {
        "1": "month+,monate,monaten",
        "12": "year+,yr+,jahre,jahren,años,лет",
        "120": "decade+",
        "1200": "century,centuries",
    },
    "watt": {
        "1": "w,watt+",
        "1e3": "kw,kilowatt+",
        "1e6": "mw,megawatt+",
        "1e9": "gw,gigawatt+",
        "1e12": "tw,terawatt+",
    },
    "watt-hour": {
        "1e3": "kwh,kilowatt hour+",
        "1e6": "mwh,megawatt hour+",
        "1e9": "gwh,gigawatt hour+",
        "1e12": "twh,terawatt hour+",
    },
    "volt": {"1": "volt+", "1e3": "kv,kilovolt+"},
    "hertz": {"1": "hz,hertz", "1e3": "khz", "1e6": "mhz,megahertz", "1e9": "ghz,gigahertz"},
    "byte": {
        "1": "byte+",
        "1e3": "kb,kilobyte+",
        "1e6": "mb,megabyte+",
        "1e9": "gb,gigabyte+",
        "1e12": "tb,terabyte+",
        "1e15": "pb,petabyte+",
    },
    "bit": {"1": "bit+", "1e3": "kbps,kbit,kilobit+", "1e6": "mbps,mbit,megabit+", "1e9": "gbps,gbit,gigabit+"},
    "celsius": {"1": "°c,° c,ºc,℃,˚c,celsius,° celsius,degree+ celsius,degree+ c,degree+ centigrade"},
    "fahrenheit": {"1": "°f,° f,ºf,℉,˚f,fahrenheit,° fahrenheit,degree+ fahrenheit,degree+ f"},
    "degree celsius fahrenheit": {"1": "°,degree+"},
    "km/h": {"1": "km/h,kph,kmh,kilometre+ per hour,kilometer+ per hour,kilometre+ an hour"},
    "mph": {"1": "mph,mile+ per hour,mile+ an hour"},
    "knot": {"1": "knot+"},
    "ppm": {"1": "ppm,ppmv,part+ per million", "0.001": "ppb,part+ per billion"},
    "calorie": {"1": "calorie+,kcal,kilocalorie+"},
    "mole": {"1e-6": "µmol,μmol", "0.001": "mmol"},
    "mmHg": {"1": "mmhg,mm hg"},
}


def _spellings(listed: str) -> set[str]:
    return {spelling.replace("+", plural) for spelling in listed.split(",") for plural in ("", "s")}


def _key(written: str) -> str:
    return " ".join(written.lower().replace("-", " ").split())


_CODES = {code for kinds in _CURRENCIES for code in kinds.split() if code.isupper()} - {"TRY", "COP", "PHP"}
_MONEY = {code.lower(): Unit((code,)) for code in _CODES} | {
    _key(spelling): Unit(tuple(kinds.split()))
    for kinds, listed in _CURRENCIES.items()
    for spelling in _spellings(listed)
}
# Nordic accounts write MSEK and MEUR for millions.
_MONEY |= {f"m{code.lower()}": Unit((code,), Decimal(10**6)) for code in _CODES}
_UNITS = _MONEY | {
    _key(spelling): Unit(tuple(kinds.split()), Decimal(factor))
    for kinds, sizes in _MEASURES.items()
    for factor, listed in sizes.items()
    for spelling in _spellings(listed)
}


def pattern_for_spellings(spellings: Iterable[str]) -> str:
    """Return a pattern for the longest of the spellings that ends at a word boundary. Chinese needs no boundary."""
    ordered = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    words = [re.escape(s).replace(r"\ ", r"[\s-]") for s in ordered if s[-1].isalnum() and s[-1] < "\u2e80"]
    signs = [re.escape(s) for s in ordered if not s[-1].isalnum() or s[-1] >= "\u2e80"]
    return rf"(?:(?:{'|'.join(words)})(?![^\W\d_]|['’&]\w)|{'|'.join(signs) or '(?!)'})"


_SIGNS = [
    s
    for s in _MONEY
    if s.upper() in _CODES or s[1:].upper() in _CODES or not s.replace(" ", "").isalpha() or s in ("rs", "rmb", "ksh")
]
CURRENCY_SIGN = pattern_for_spellings(_SIGNS)
UNIT = pattern_for_spellings(_UNITS)


def unit_named(written: str) -> Unit | None:
    return _UNITS.get(_key(written))


def spelling_of(unit: Unit) -> str:
    """Return a currency's code, or the first spelling that is listed for any other unit."""
    if unit.is_money and unit.factor == 1:
        return unit.name
    listed = _MEASURES.get(" ".join(unit.kinds), {})
    spellings = (
        each.split(",")[0].replace("+", "s") for factor, each in listed.items() if Decimal(factor) == unit.factor
    )
    return next(spellings, "years" if unit == AGE else unit.name)
