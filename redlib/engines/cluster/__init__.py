"""What every engine for a cluster does, whichever cluster it is. Java's half is `redlib.cluster`.

`engine.ClusterEngine` takes a job through these steps:

1. `plan.choose_plan` decides what runs as Java.
2. `tasks.Tasks` cuts the input into map tasks of plain data.
3. A map task is Java's `CompiledTask` or `workers.map_splits`. Either spreads its keys over
   `buckets`, and writes a part for each to a `Shuffle`.
4. The cluster sorts the parts, and gives them to a `Merger`. What Java cannot merge goes on to
   `buckets.merge_parts`.
5. `gather` turns the blocks into the result or an `output` folder, and replays what Java handed
   back.

`code` lists what nodes must be sent, and `signals` finds out why a job fails.

The `hadoop` and `spark` packages have the same outline. `engine` holds the user's settings,
`submission` runs a job, `monitor` follows it, and `code` ships what it needs. On a node,
`bootstrap` finds RedLib and starts `task`.
"""
