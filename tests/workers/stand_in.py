"""sbatch, squeue, sacct and scancel, by the name that it is called by, for what one real node cannot show.

Its jobs and its site's rules are in $PUPPET_FOLDER/slurm.json. No job runs unless a test runs its script.
"""

import json
import os
import sys
import time

STATE = f"{os.environ['PUPPET_FOLDER']}/slurm.json"


def save():
    with open(f"{STATE}.part", "w") as file:
        json.dump(site, file)
    os.replace(f"{STATE}.part", STATE)


def fail(*lines):
    save()
    sys.exit("\n".join(f"{command}: error: {line}" for line in lines))


def sbatch():
    script, mishap = sys.stdin.read(), site["mishaps"].pop(0) if site["mishaps"] else ""
    size = int(flags["array"].partition("-")[2]) + 1 if "array" in flags else 1
    if site["down"]:
        fail("Batch job submission failed: Unable to contact slurm controller (connect failure)")
    if mishap.startswith("says "):
        fail(f"Batch job submission failed: {mishap.removeprefix('says ')}")
    if "kills its caller" in mishap:
        os.kill(os.getppid(), 9)
    while "lingers" in mishap and not os.path.exists(f"{os.environ['PUPPET_FOLDER']}/gate"):
        time.sleep(0.02)
    if "array" in flags and size > site["array size"]:
        fail("Batch job submission failed: Invalid job array specification")
    if size + sum(job["state"] in ("PENDING", "RUNNING") for job in site["jobs"].values()) > site["submit limit"]:
        fail("QOSMaxSubmitJobPerUserLimit", "Batch job submission failed: Job violates accounting/QOS policy")
    site["last id"] += 1
    for place in range(0 if "unheard" in mishap else size):
        id = f"{site['last id']}_{place}" if "array" in flags else f"{site['last id']}"
        site["jobs"][id] = {"state": "PENDING", "reason": "Priority", "name": flags["job-name"], "script": script}
    if "times out" in mishap:
        fail("Batch job submission failed: Socket timed out on send/recv operation")
    save()
    if "dies" in mishap:
        os.kill(os.getpid(), 9)
    print(f"This job will cost\n12 units.\n{site['last id']};cluster")


def squeue():
    if site["down"]:
        fail("Unable to contact slurm controller (connect failure)")
    for id, job in site["jobs"].items():
        if flags.get("name") == job["name"]:
            print(id.partition("_")[0])
        elif "name" not in flags:
            print(id, job["state"], job["reason"], job["name"], sep="|")


def sacct():
    if site["accounts"] is None:
        fail("Slurm accounting storage is disabled")
    for id, state in site["accounts"].items():
        print(id, state, sep="|")


def scancel():
    pass


command = os.path.basename(sys.argv[0])
flags = dict(word[2:].partition("=")[::2] for word in sys.argv[1:] if word.startswith("--"))
with open(STATE) as file:
    site = json.load(file)
with open(f"{STATE}.calls", "a") as file:
    print(json.dumps({"command": command, "words": sys.argv[1:], "environment": list(os.environ)}), file=file)
{"sbatch": sbatch, "squeue": squeue, "sacct": sacct, "scancel": scancel}[command]()
