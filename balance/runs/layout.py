"""Where runs are kept, and the files in one."""

from pathlib import Path

from balance.experiment.loading import BEST_FILE, EXPERIMENT_FILE
from balance.search.outcome import MOST_FIXES

RESULTS = Path("results")

MANIFEST = "run.json"
EXPERIMENT = EXPERIMENT_FILE
REVISION = "revision.json"
JOURNAL = "study.journal"
TRIALS = "trials.csv"
BEST = BEST_FILE
DETAILS = "report.json"
SUMMARY = "summary.json"  # written last: a run that has it is finished
LOCK = ".balance.lock"  # there only while a search is going, or after a kill
PAGE = "report.html"
COPY_ENDING = "-files"  # of the folder that holds a script and the files beside it
FIXES = (BEST, *(f"fix-{number}.toml" for number in range(2, MOST_FIXES + 1)))  # in order

# In the order of removal, so that a half-cleared folder is still an unfinished run.
OWN_FILES = (SUMMARY, PAGE, DETAILS, *FIXES, TRIALS, JOURNAL, EXPERIMENT, MANIFEST, REVISION)
