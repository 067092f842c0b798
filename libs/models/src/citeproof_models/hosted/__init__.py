"""The adapters to hosted models. Only `gateway` uses them."""
