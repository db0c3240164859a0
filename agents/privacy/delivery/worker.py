"""The process that runs Apprise. It forks for each job, so a job can be fenced in and timed out."""

import io
import json
import logging
import os
import re
import signal
import sys
from ipaddress import ip_network
from typing import NoReturn

from apprise.plugins import N_MGR

from agents.privacy.delivery import services
from agents.privacy.delivery.fence import Fence
from agents.privacy.delivery.jobs import Job, Outcome
from agents.privacy.delivery.notes import Note

# Apprise tells why only in its log, which also quotes secrets. So the cause is put in our words.
_STATUS = re.compile(r"error=([45]\d\d)\b|\(([45]\d\d), b['\"]")
_REJECTIONS = ("400", "403", "413", "414", "422", "550", "552", "554")
_CAUSES = {
    "Connection refused": "refused the connection",
    "CERTIFICATE_VERIFY_FAILED": "has no valid TLS certificate",
    "timed out": "did not answer in time",
}


def main() -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that finished jobs need no reaping
    N_MGR.load_modules()  # type: ignore[no-untyped-call]
    for line in sys.stdin.buffer:
        if os.fork() == 0:
            job = Job(*json.loads(line))
            signal.setitimer(signal.ITIMER_REAL, job.seconds)
            try:
                _finish(job, _perform(job))
            except services.Unusable as error:
                _finish(job, Outcome(trouble=str(error)))
            except Exception as error:  # noqa: BLE001 - from any of 200 services
                _finish(job, Outcome(trouble=f"Apprise failed with {type(error).__name__}"))


def _finish(job: Job, outcome: Outcome) -> NoReturn:
    try:  # one short write, so that the answers of two jobs never mingle
        os.write(sys.stdout.fileno(), json.dumps([job.number, outcome]).encode() + b"\n")
    finally:
        os._exit(0)


def _perform(job: Job) -> Outcome:
    fence = Fence([ip_network(network) for network in job.allow_private])
    sys.addaudithook(fence)
    log = io.StringIO()
    logging.basicConfig(stream=log, level=logging.DEBUG)
    service = services.load(job.url)
    message = services.compose(service, [Note(*note) for note in job.notes])
    if job.rehearsal:
        fence.on_pass = lambda: _finish(job, _rehearsed(str(service.service_name), fence))
        services.send(service, message)
        return _rehearsed(str(service.service_name), fence)
    if not services.send(service, message):
        return _failure(message.notes, fence, log.getvalue())
    if message.notes < len(job.notes):
        service.throttle()  # the service's own pace, which the next job would know nothing of
    return Outcome(message.notes)


def _rehearsed(service: str, fence: Fence) -> Outcome:
    """A name that is not found passes: the network may be down, and each push is fenced anyway."""
    if fence.barred and not fence.passed:
        return _failure(0, fence, "")
    if fence.host is None:
        return Outcome(trouble=f"that {service} URL names nobody to send to")
    return Outcome(label=f"{service} at {fence.host:.100}")


def _failure(notes: int, fence: Fence, log: str) -> Outcome:
    host = f"{fence.host or 'the target':.100}"
    if fence.barred and not fence.passed:
        why = f"{host} is a private address; allow it under [network] allow_private"
    elif fence.host and not fence.passed:
        why = f"the name {host} was not found"
    elif status := _STATUS.search(log):
        code = status[1] or status[2]
        return Outcome(notes, f"{host} answered {code}", rejected=code in _REJECTIONS)
    else:
        causes = (cause for sign, cause in _CAUSES.items() if sign in log)
        why = f"{host} {next(causes, 'did not take the message')}"
    return Outcome(notes, why)


if __name__ == "__main__":
    main()
