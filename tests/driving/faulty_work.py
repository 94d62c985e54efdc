"""Jobs that fail, for the workers to import."""

import os


def record_attempt(log_path):
    """Append this process's ID to `log_path`, and return the number of attempts so far."""
    with log_path.open("a") as log:
        print(os.getpid(), file=log)
    return len(log_path.read_text().split())


def crash_first_attempts(log_path, crash_count):
    """End the process on the first `crash_count` attempts, and then return the attempt's number."""
    if (attempt_number := record_attempt(log_path)) <= crash_count:
        os._exit(1)
    return attempt_number


def raise_memory_error(log_path):
    record_attempt(log_path)
    raise MemoryError


def generate_bytes(size):
    return bytes(range(256)) * (size // 256)
