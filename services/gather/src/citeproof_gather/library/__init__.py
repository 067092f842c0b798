"""Documents, the uploads that bring them and the collections that hold them."""
