"""The publish service: the last stage of a run, reports, exports, webhooks and the web page."""
