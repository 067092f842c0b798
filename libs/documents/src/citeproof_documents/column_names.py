"""What a column's name says of its cells: that they are subjects, or a property of a subject."""

import re

_PROPERTY = re.compile(
    r"(?i)\b(?:status|stage|type|kind|category|class|group|segment|sector|industry|tier|grade|rating|level|priority"
    r"|unit|uom|currency|note|comment|remark|description|detail|reason|source|method|basis|trend|result|outcome"
    r"|colou?r|size|material|brand|sex|gender|title|role|position|job|occupation|department|manager|owner|lead|head"
    r"|ceo|director|author|contact|e-?mail|url|address|location|city|town|capital|county|state|province|region|country"
    r"|id|code|sku|ticker|date|day|month|quarter|period"
    r"|art|typ|kategorie|einheit|währung|bemerkung|ort|stadt|land|statut|catégorie|unité|devise|ville|pays"
    r"|estado|tipo|categoría|unidad|moneda|ciudad|país)s?\b"
)
_SUBJECTS = {
    "establishment": r"site|store|shop|branch(?:es)?|depot|warehouse|plant|factor(?:y|ies)|port|school|hospital|firm"
    r"|compan(?:y|ies)|business(?:es)?|supplier|vendor|carrier|haulier|contractor|competitor|customer|client"
    r"|standort|filiale|firma|lieferant|kunde|magasin|entreprise|fournisseur|tienda|empresa|proveedor|cliente",
    "good": r"product|item|article|part|service|machine|vehicle|produkt|artikel|produit|producto|artículo",
    "person": r"employee|worker|driver|student|player|patient|mitarbeiter|employé|empleado",
}


def is_property(name: str) -> bool:
    """Return whether a column or row of this name says more about a subject, and brings no subject of its own."""
    return bool(_PROPERTY.search(name.replace("_", " ")))


def kind_of_subject(name: str) -> str | None:
    """Return the kind of thing that a column of this name lists, if such things have figures of their own."""
    words = name.replace("_", " ")
    kinds = (kind for kind, nouns in _SUBJECTS.items() if re.search(rf"(?i)\b(?:{nouns})s?(?: name)?$", words))
    return None if is_property(name) else next(kinds, None)
