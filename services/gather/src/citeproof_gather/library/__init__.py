"""Storage for documents, uploads and collections."""
