"""What the engines with a pool of Python workers share.

In the caller, a `dealer` hands splits to a crew from `crews` and merges what comes back. `worker`
is the other end.
"""
