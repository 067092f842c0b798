from citeproof_text.quantities import Quantity


def unit_of(quantity: Quantity) -> str | None:
    return quantity.unit and {"percent": "%"}.get(quantity.unit.name, quantity.unit.name)
