"""The `ml-lectern` command."""

import argparse
import os
import runpy
import sys
from pathlib import Path

# Streamlit loads the app by itself, so our own flags reach it as variables of the environment.
CLASSROOM, SCHEDULER, UPLOAD_MEMORY = "ML_LECTERN_CLASSROOM", "ML_LECTERN_SCHEDULER", "ML_LECTERN_UPLOAD_MEMORY"


def main() -> None:
    """Do what `streamlit run app.py` does, passing on any flags that are not ours."""
    parser = argparse.ArgumentParser("ml-lectern", allow_abbrev=False, epilog="Any other flag goes to `streamlit run`.")
    parser.add_argument("--classroom", action="store_true", help="open the app to the network, behind a join code")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the heavy work on this Dask cluster")
    parser.add_argument(
        "--upload-memory", metavar="MB", type=int, help="for all users' tables; default: a quarter of RAM"
    )
    ours, flags = parser.parse_known_args()
    for name, value in {
        CLASSROOM: ours.classroom or None,
        SCHEDULER: ours.scheduler,
        UPLOAD_MEMORY: ours.upload_memory,
    }.items():
        if value is not None:
            os.environ[name] = str(value)
    if ours.classroom:  # students come by any name or address, and the code, not the Host header, keeps others out
        os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
        flags = ["--server.headless", "true", *flags]
    sys.argv[1:] = ["run", str(Path(__file__).parents[1] / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
