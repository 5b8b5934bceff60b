from reviewapp.jobs.registry import chore
from reviewapp.reporting.copying import copy_findings

chore(copy_findings)
