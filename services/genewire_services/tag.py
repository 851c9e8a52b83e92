"""The tag service: batches into mentions and their candidate genes."""

from genewire.models import stages
from genewire_services.workers.process import Service

service = Service(
    "tag",
    lambda process, job: process.steps.tag(job),
    time_limit=300,
    warm_up=lambda store: stages.warm_up(store.current()),
)
