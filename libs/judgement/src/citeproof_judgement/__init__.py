"""The pure rules that decide what may be shown."""
