"""The final transaction, reports, exports, webhooks and the web page."""
