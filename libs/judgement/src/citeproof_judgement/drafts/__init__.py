"""Reading what is to be checked: a draft's sentences, the scope that each inherits, and a sentence's parts."""
