"""The faults that the chaos test injects."""

import asyncio
import random
import shutil
import signal
import time

import nats

from citeproof_cli.services import SERVICES
from citeproof_contracts.events import StageQueued
from citeproof_runtime.messaging.outbox import messages_for
from tests.support.backends import QUICK


class Faults:
    def __init__(self, seed, deployment, postgres):
        self._random = random.Random(seed)
        self._deployment, self._backend, self._postgres = deployment, deployment.backend, postgres

    def schedule(self):
        """Yield faults for ever. Every round has each fault, in a seeded order."""
        faults = [self.kill, self.kill, self.kill, self.freeze, self.crash_postgres, self.restart_nats, self.wipe_nats]
        while True:
            yield from self._random.sample([*faults, self.duplicate_messages], len(faults) + 1)

    def _victim(self):
        return self._deployment.of(self._random.choice(SERVICES))[0]

    def kill(self):
        victim = self._victim()
        self._deployment.stop(victim, signal.SIGKILL)
        self._deployment.start(victim.service)

    def freeze(self):
        """Pause a process for longer than a lease, so that another replica takes over its runs."""
        victim = self._victim().process
        victim.send_signal(signal.SIGSTOP)
        time.sleep(QUICK["lease_seconds"] * 1.5)
        victim.send_signal(signal.SIGCONT)

    def crash_postgres(self):
        self._postgres.process.send_signal(signal.SIGQUIT)
        self._postgres.process.wait()
        self._postgres.start()

    def restart_nats(self, wipe=False):
        server = self._backend.nats
        server.process.kill()
        server.process.wait()
        if wipe:
            shutil.rmtree(server.folder / "jetstream")
        server.start()

    def wipe_nats(self):
        self.restart_nats(wipe=True)

    def duplicate_messages(self):
        """Publish every stage message of the newest runs again, whether done, running or still to come."""
        newest = self._backend.sql("SELECT tenant_id, id, stages FROM runs ORDER BY created_at DESC LIMIT 40")

        async def send():
            connection = await nats.connect(self._backend.nats.url)
            for tenant, run_id, stages in newest:
                for message in (
                    each for s in stages for each in messages_for(tenant, StageQueued(run_id=run_id, stage=s))
                ):
                    await connection.publish(message.subject, message.body.encode())
            await connection.drain()

        asyncio.run(send())
