"""Facts: the figures of documents with their scopes, and how a statement's figures compare with them."""
