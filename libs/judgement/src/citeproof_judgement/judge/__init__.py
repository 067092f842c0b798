"""How the judge is used: what to ask it, and what its answers amount to. The answers are inputs."""
