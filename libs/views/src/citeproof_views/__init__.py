"""The read-only views through which a service reads another's data: one module for each service that publishes some.

A view is created by its owner's migration and declared here for its readers. A published view may gain columns. Any
other change is a new view with the next version in its name, and the old one stays until no release reads it.
"""

from citeproof_views import admission, gather, publish
from citeproof_views.declaration import VIEWS

__all__ = ["VIEWS", "admission", "gather", "publish"]
