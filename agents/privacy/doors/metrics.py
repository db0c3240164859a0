"""The agents' reports as Prometheus metrics. Labels name agents, behaviours and acts only."""

from collections.abc import Iterator, Sequence

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from agents.privacy.observatory.lookout import Member

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def exposition(members: Sequence[Member]) -> bytes:
    return generate_latest(_Collector(members))


class _Collector:
    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members

    def collect(self) -> Iterator[Metric]:
        up = _gauge("agent_up", "Whether the agent answered.")
        troubled = _gauge("agent_troubled", "Whether it says that it cannot do its job.")
        started = _gauge("agent_start_time_seconds", "When it started.")
        queue = _gauge("conversations_to_answer", "Open conversations that it must answer.")
        awaited = _gauge("conversations_awaited", "Open conversations that it began.")
        received = _counter("messages_received", "Messages from other agents.")
        sent = _counter("messages_sent", "Messages to other agents.", "act")
        runs = _counter("behaviour_runs", "Conversations or ticks finished.", "behaviour")
        crashes = _counter("behaviour_crashes", "Crashes, each with a restart.", "behaviour")
        for member in self._members:
            name, vitals = member.name, member.vitals
            up.add_metric([name], member.state != "down")
            if vitals is None or member.absence:
                continue
            troubled.add_metric([name], vitals.troubled)
            started.add_metric([name], vitals.started.timestamp())
            queue.add_metric([name], vitals.queue)
            awaited.add_metric([name], vitals.awaiting)
            received.add_metric([name], vitals.received)
            for act, count in vitals.sent.items():
                sent.add_metric([name, act], count)
            # Behaviours may share a name, and a series may not be given twice.
            for label in dict.fromkeys(one.name for one in vitals.behaviours):
                same = [one for one in vitals.behaviours if one.name == label]
                runs.add_metric([name, label], sum(one.runs for one in same))
                crashes.add_metric([name, label], sum(one.crashes for one in same))
        yield from (up, troubled, started, queue, awaited, received, sent, runs, crashes)


def _gauge(name: str, meaning: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"shopfolk_{name}", meaning, labels=["agent"])


def _counter(name: str, meaning: str, *labels: str) -> CounterMetricFamily:
    return CounterMetricFamily(f"shopfolk_{name}", meaning, labels=["agent", *labels])
