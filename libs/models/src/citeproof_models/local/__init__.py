"""The models that run on this machine's CPU.

`store.prepare` fetches them and is light to import; `inference` runs them.
"""
