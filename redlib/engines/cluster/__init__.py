"""What every engine for a cluster does, whichever cluster it is. Java's half is `redlib.cluster`.

1. `plan.choose_plan` decides what runs as Java, and refuses what cannot run.
2. `tasks.Tasks` cuts the input into map tasks of plain data.
3. A map task is Java's `CompiledTask` or `workers.map_splits`. Either writes to a `Shuffle`.
4. The engine shuffles byte strings, and gives each group to a `Merger`. If the reduction is
   written in Python, that one's blocks go through `workers.merge_parts`.
5. `gather.results` turns the blocks into the result, and replays what Java handed back.

`code` lists what nodes must be sent, and `signals` finds out why a job fails.
"""
