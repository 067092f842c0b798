"""The text of macros without arguments that the library lacks: siunitx's units, and signs beside figures."""

from citeproof_documents.check_boxes import TICKED, UNTICKED

_PREFIXES = {
    "femto": "f", "pico": "p", "nano": "n", "micro": "µ", "milli": "m", "centi": "c", "deci": "d", "hecto": "h",
    "kilo": "k", "mega": "M", "giga": "G", "tera": "T", "peta": "P",
}  # fmt: skip
_UNITS = {
    "percent": "%", "celsius": "°C", "degreeCelsius": "°C", "kelvin": "K", "degree": "°", "gram": "g", "kilogram": "kg",
    "tonne": "t", "dalton": "Da", "metre": "m", "meter": "m", "angstrom": "Å", "hectare": "ha", "litre": "L",
    "liter": "L", "mole": "mol", "molar": "M", "second": "s", "minute": "min", "hour": "h", "day": "d", "hertz": "Hz",
    "watt": "W", "joule": "J", "electronvolt": "eV", "newton": "N", "pascal": "Pa", "volt": "V", "ampere": "A",
    "ohm": "Ω", "farad": "F", "coulomb": "C", "tesla": "T", "siemens": "S", "decibel": "dB", "gray": "Gy",
    "sievert": "Sv", "becquerel": "Bq", "lux": "lx", "lumen": "lm", "byte": "B", "bit": "bit",
    "per": "/", "squared": "²", "cubed": "³",
    **{unit: unit for unit in "kg mg ms ns km cm mm nm mL Hz kHz MHz GHz kW MW GW kWh kJ kV mV mA kPa MPa eV".split()},
    "ug": "µg", "um": "µm", "us": "µs", "uL": "µL",
}  # fmt: skip
_SIGNS = {
    "square": UNTICKED, "Box": UNTICKED, "Square": UNTICKED, "boxtimes": TICKED, "XBox": TICKED, "CheckedBox": TICKED,
    "textmu": "µ", "upmu": "µ", "textminus": "−", "textless": "<", "textgreater": ">", "leqslant": "≤",
    "geqslant": "≥", "rupee": "₹", "euro": "€", "EUR": "€", "pounds": "£",
}  # fmt: skip
SYMBOLS = _PREFIXES | _UNITS | _SIGNS
